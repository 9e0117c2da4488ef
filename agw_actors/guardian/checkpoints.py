"""Checkpoints: what was at a path that an agent named."""

import os
import uuid
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import msgspec

from agw_actors.guardian.errors import GuardianError, TooLarge, explain
from agw_actors.guardian.store import MB, Kind, OpenStore, Record
from agw_actors.guardian.workspace import ABSENT, State, Workspace, parents_of, shown


class Contents(msgspec.Struct):
    states: dict[bytes, State]  # The path itself, and all that it holds or links to.
    # The folders above those: made again if lost, removed if they were absent.
    parents: dict[bytes, State] = {}


@dataclass(frozen=True)
class Saved:
    id: str = ""  # Empty if it failed.
    digest: bytes = b""
    warning: str = ""


def locate(root: Path, name: str) -> Path:
    """Follows the links on the way to it, but not one that it is itself."""
    if not name.strip() or "\0" in name:
        raise GuardianError(f"{name!r} is not a path.")
    path = root / os.path.expanduser(name)  # noqa: PTH111 - Path's fails on a file named `~draft`.
    if path.name == "..":
        return Path(os.path.realpath(path))
    return Path(os.path.realpath(path.parent)) / path.name


def save(store: OpenStore, root: Path, names: Iterable[str], session: str) -> list[Saved]:
    saver = _Saver(Workspace(root, store), session)
    results = []
    for name in names:
        try:
            results.append(saver.save(name))
        except (GuardianError, OSError) as error:
            results.append(Saved(warning=f"{name} was not saved. {explain(error)}"))
    store.commit()
    return results


class _Saver:
    def __init__(self, workspace: Workspace, session: str) -> None:
        self._workspace = workspace
        self._session = session
        self._limits = workspace.store.limits
        self._bytes = self._files = 0

    def save(self, name: str) -> Saved:
        workspace = self._workspace
        place = locate(workspace.root, name)
        starts = [path := workspace.confine(place)]
        if not path:
            raise GuardianError("It is the whole workspace. Name the files or folders that will change.")
        warning = ""
        if place.is_symlink():  # An edit goes through it.
            try:
                starts.append(workspace.confine(Path(os.path.realpath(place))))
            except GuardianError as error:
                warning = f"Only the link was saved, not what it points to. {error}"
        starts = [start for start in starts if start]
        paths = [self._count(inner) for start in starts for inner in workspace.walk(start)]
        contents = Contents(
            {inner: workspace.state(inner, self._limits.file_bytes, save=True) for inner in paths},
            {parent: workspace.state(parent) for start in starts for parent in parents_of(start)},
        )
        if (state := contents.states[path]) == ABSENT:
            warning = "It does not exist yet. A restore will remove it."
        return Saved(
            add_record(workspace, "checkpoint", self._session, path, contents), state.digest, warning
        )

    def _count(self, path: bytes) -> bytes:
        """Checks the limits before anything is read."""
        limits, size = self._limits, self._workspace.size(path)
        if size > limits.file_bytes:
            raise TooLarge(
                f"{shown(path)} is larger than {limits.file_bytes / MB:g} MB (AGENTOPS_MAX_CHECKPOINT_SIZE)."
            )
        self._bytes += size
        self._files += 1
        if self._bytes > limits.save_bytes or self._files > limits.save_files:
            raise TooLarge(
                f"One call saves at most {limits.save_bytes / MB:g} MB in {limits.save_files:,} files."
            )
        return path


def add_record(workspace: Workspace, kind: Kind, session: str, path: bytes, contents: Contents) -> str:
    store = workspace.store
    refs = [state.digest for state in contents.states.values()]
    digest = store.put(msgspec.msgpack.encode(contents), refs)
    record = Record(
        str(uuid.uuid4()), kind, session, bytes(workspace.root), workspace.absolute(path), digest, store.now
    )
    store.add(record)
    return record.id
