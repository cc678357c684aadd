"""Where a workspace keeps OpenAPI documents."""

from sendoff.workspace.store import Store

FOLDER = "specs"
_SUFFIXES = (".yaml", ".yml", ".json")


def spec_files(store: Store) -> list[str]:
    """The location of each YAML or JSON file there. Some may be only parts of a document."""
    paths = sorted(store.path(FOLDER).rglob("[!.]*"))
    return [
        store.files.name_of(path) for path in paths if path.suffix.lower() in _SUFFIXES and path.is_file()
    ]
