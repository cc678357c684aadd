"""The merge by field as a git merge driver, which sees one file at a time."""

import shlex
from pathlib import Path

from sendoff.model.settings import Limits
from sendoff.model.versions import Side
from sendoff.processes import lasting_command
from sendoff.versioning.contents import ContentMerger
from sendoff.versioning.disputes import Dispute, Referee, Versions
from sendoff.versioning.fields import label_of
from sendoff.versioning.lines import with_markers
from sendoff.versioning.process import Git
from sendoff.versioning.repository import Repository
from sendoff.versioning.snapshots import Blob, Reader, kind_of
from sendoff.workspace import disk
from sendoff.workspace.workspace import MANIFEST

ATTRIBUTES = ".gitattributes"

_PATTERNS = (
    f"/{MANIFEST}",
    "/collections/**/*.y*ml",
    "/environments/*.y*ml",
    "/presets/*.y*ml",
    "/monitors/*.y*ml",
    "/evaluations/*.y*ml",
    "/tests/**/*.y*ml",
    "/tests/**/*.json",
)


def install_driver(repository: Repository, file: Path) -> None:
    """The attributes are to be committed. The command is in this clone's config, which git never shares."""
    program, *arguments = lasting_command()
    command = f"{shlex.join([Path(program).as_posix(), *arguments])} git merge-driver -- %O %A %B %P"
    repository.git.output("config", "merge.sendoff.name", "Sendoff's merge by field")
    repository.git.output("config", "merge.sendoff.driver", command)

    content = repository.reader.files.content_of(file) or b""
    ending = b"\r\n" if b"\r\n" in content else b"\n"
    wanted = (f"{pattern} merge=sendoff".encode() for pattern in _PATTERNS)
    if missing := [line for line in wanted if line not in content.splitlines()]:
        disk.write_atomically(file, b"".join(line + ending for line in (*content.splitlines(), *missing)))


def merge_file(files: Versions[Path], name: Path, limits: Limits) -> list[str]:
    """Leave the result in our file, as git wants it, and return what clashed. Only that gets markers."""
    contents = Versions(*(disk.read_bytes(file, limits) for file in files))
    blobs = Versions(
        Blob.of(contents.base) if contents.base else None, Blob.of(contents.ours), Blob.of(contents.theirs)
    )
    path, reader, git = _in_workspace(name), Reader(limits), Git(Path.cwd(), limits.git_seconds)

    def merged(side: Side) -> tuple[bytes, list[Dispute]]:
        referee = Referee(default=side)
        blob = ContentMerger(git, reader, referee).merge(
            path, blobs, Dispute(path, "content", Versions(None, None, None))
        )
        return blob.read() if blob else b"", referee.disputes

    ids = {reader.id_in(path, blob) for blob in blobs[1:]} - {""}
    if kind_of(path) in ("request", "environment") and (len(ids) > 1 or not (ids or blobs.base)):
        disk.write_atomically(files.ours, with_markers(git, b"", contents.ours, contents.theirs))
        return ["two different items have this file"]

    content, disputes = merged("ours")
    disk.write_atomically(
        files.ours, with_markers(git, b"", content, merged("theirs")[0]) if disputes else content
    )
    return [label_of(dispute.path) if dispute.path else "its content" for dispute in disputes]


def _in_workspace(name: Path) -> str:
    """Git names the file from the repository's top, where it also runs the driver."""
    root = next((folder for folder in name.parents if (folder / MANIFEST).is_file()), None)
    return (name.relative_to(root) if root else name).as_posix()
