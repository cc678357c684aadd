"""The rows that drive a run, from a file or a database. Cells keep their text, so `007` survives."""

from pathlib import Path

from sendoff.engine.datasets.dataset import Dataset, Row
from sendoff.engine.datasets.files import read_rows
from sendoff.engine.session import Session
from sendoff.model.caller import NetworkPolicy

__all__ = ["Dataset", "Row", "open_dataset", "read_rows"]


def open_dataset(
    session: Session, source: str | Path, query: str = "", network: NetworkPolicy | None = None
) -> Dataset:
    """Read a source to its end. That blocks, so async code calls this in a thread.

    A `str` comes from an agent or a workspace file, and is confined. A `Path` is a person's own choice.
    """
    path = source if isinstance(source, Path) else session.confine(source)
    return Dataset(path.name, read_rows(path, session.limits))
