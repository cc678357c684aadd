"""An export's way out: as text, to a place in the workspace, or to any place that a person names."""

import json
import os
from pathlib import Path

from pydantic import Field

from sendoff.formats import saving
from sendoff.formats.exporting import Exported
from sendoff.model.base import Model
from sendoff.model.errors import NotFoundError, RefusedError, UsageError
from sendoff.operations.arguments import AnyText, Arguments, Confirmable
from sendoff.operations.definition import Context
from sendoff.workspace.disk import with_home
from sendoff.workspace.naming import folded_name
from sendoff.workspace.transaction import transaction
from sendoff.workspace.workspace import MANIFEST

STDOUT = "-"

_LONGEST_PIECE, _LONGEST_AS_JSON = 20_000, 40_000
_OF_THE_WORKSPACE = (
    MANIFEST,
    "mcp.json",
    ".mcp.json",
    ".testpilot",
    "access",
    "baselines",
    "collections",
    "environments",
    "evaluations",
    "mcp-snapshots",
    "mocks",
    "monitors",
    "presets",
    "scenarios",
    "tests",
)
_OF_DOCUMENTS = (".json", ".yaml", ".yml", ".har", ".md", ".html", ".txt")


class ExportedFile(Model):
    path: str
    size: int


class ExportReport(Model):
    files: list[ExportedFile]
    written: bool
    notes: list[str]
    text: str | None = None
    next_offset: int | None = None
    """Present while the text goes on."""


class ReadsText(Arguments):
    offset: int = Field(
        default=0, ge=0, description="The nextOffset of the previous call, for more of the text."
    )


class ToTextOrWorkspace(ReadsText, Confirmable):
    output: AnyText = Field(
        default="", description="A file or a folder in the workspace to write. Leave out to get the text."
    )
    file: AnyText = Field(
        default="", description="Which of the files to give the text of. By default the first."
    )

    def loss(self, context: Context, exported: Exported) -> str | None:
        return saving.loss_in(self._files(context, exported))

    def deliver(self, context: Context, exported: Exported) -> ExportReport:
        if not self.output:
            return as_text(context, exported, self.offset, self.file)

        files, store = self._files(context, exported), context.workspace.store
        with transaction(store, "the export") as change:
            saving.refuse_if_in_the_way(files)
            for path, content in files.items():
                change.write_bytes(path, content)
        return _report({store.files.name_of(path): it for path, it in files.items()}, exported, written=True)

    def _files(self, context: Context, exported: Exported) -> dict[Path, bytes]:
        files = {
            context.session.confine(path): it for path, it in saving.places_for(exported, self.output).items()
        }
        for path in files:
            if not path.is_relative_to(context.workspace.root):
                raise RefusedError(
                    "path_refused", f'"{self.output}" is outside the workspace.', "Use exports/."
                )
            _refuse_if_of_the_workspace(context, path)
            _refuse_if_it_could_run(path, exported)
        return files


class ToAnywhere(Confirmable):
    output: str = ""
    """A file or a folder, or `-` for the text. By default, the export's own names."""

    within: Path = Path()
    """Where a relative `output` starts."""

    dry_run: bool = False

    @property
    def may_replace(self) -> bool:
        return not (self.dry_run or self.output == STDOUT)

    def loss(self, context: Context, exported: Exported) -> str | None:
        return saving.loss_in(self._files(context, exported))

    def deliver(self, context: Context, exported: Exported) -> ExportReport:
        if self.output == STDOUT:
            if exported.folder or len(exported.files) > 1:
                message = f"This export is {len(exported.files)} files in a folder, and stdout can take one."
                raise UsageError("invalid_arguments", message, "Name a folder with -o.")
            text = next(iter(exported.files.values())).decode()
            return _report(exported.files, exported, written=False).replace(text=text)

        files = self._files(context, exported)
        if not self.dry_run:
            saving.save(files)
        return _report({str(path): it for path, it in files.items()}, exported, written=not self.dry_run)

    def _files(self, context: Context, exported: Exported) -> dict[Path, bytes]:
        output = self.within / with_home(self.output or exported.folder)
        is_folder = not self.output or self.output.endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112
        places = saving.places_for(exported, f"{output}/" if is_folder else str(output))
        files = {Path(path).resolve(): content for path, content in places.items()}
        for path in files:
            _refuse_if_of_the_workspace(context, path)
        return files


def as_text(context: Context, exported: Exported, offset: int, file: str = "") -> ExportReport:
    """A piece that fits a tool's result. The whole is masked first, so that no cut hides a name."""
    name = file or next(iter(exported.files))
    if name not in exported.files:
        raise NotFoundError("file in the export", name, exported.files)
    whole = context.session.redactor.text(exported.files[name].decode())

    piece = whole[offset : offset + _LONGEST_PIECE]
    while len(json.dumps(piece)) > _LONGEST_AS_JSON:
        piece = piece[: len(piece) // 2]
    goes_on = offset + len(piece) < len(whole)
    if goes_on:
        piece = piece[: piece.rfind("\n") + 1] or piece
    report = _report(exported.files, exported, written=False)
    return report.replace(text=piece, next_offset=offset + len(piece) if goes_on else None)


def _report(files: dict[str, bytes], exported: Exported, *, written: bool) -> ExportReport:
    listed = [ExportedFile(path=path, size=len(content)) for path, content in files.items()]
    return ExportReport(files=listed, written=written, notes=exported.notes)


def _refuse_if_it_could_run(path: Path, exported: Exported) -> None:
    """Markdown that an agent worded would run as server.py, and a trusted MCP command may start that."""
    own = [Path(name).suffix for name in exported.files]
    if path.suffix.lower() not in (*own, *_OF_DOCUMENTS):
        message = f"An export cannot be called {path.name}."
        raise RefusedError("path_refused", message, f"End its name with {own[0]}.")


def _refuse_if_of_the_workspace(context: Context, path: Path) -> None:
    """There it would be read as a broken file, or take the place of one that only a person may change."""
    root = context.workspace.root
    first = path.relative_to(root).parts[0] if root in path.parents else ""
    if folded_name(first).rstrip(". ") in _OF_THE_WORKSPACE:
        message = f"An export cannot go to {first}, which is the workspace's own."
        raise RefusedError("path_refused", message, "Choose another place, such as exports/.")
