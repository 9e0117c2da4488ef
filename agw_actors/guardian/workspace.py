"""What is at each path of a workspace, and putting it back. Checkpoints and snapshots share this.

Paths here are relative to the workspace, and are bytes because a file's name need not be text.
"""

import os
import stat
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from agw_actors.guardian import disk
from agw_actors.guardian.errors import GuardianError, explain
from agw_actors.guardian.store import LARGEST_FILE, STORE_NAME, OpenStore, digest_of

_OFF_LIMITS = (b".git", STORE_NAME.encode())


class State(NamedTuple):
    kind: Literal["file", "link", "folder", "absent"]
    mode: int = 0
    digest: bytes = b""  # Of a file's bytes, or a link's target.


ABSENT = State("absent")
Moves = dict[bytes, tuple[State, State]]  # For each path, the state that it leaves and the one that it takes.


def shown(path: bytes) -> str:
    return path.decode(errors="backslashreplace")


def parents_of(path: bytes) -> list[bytes]:
    """The outermost first."""
    parts = path.split(b"/")
    return [b"/".join(parts[:count]) for count in range(1, len(parts))]


def read_state(path: bytes, most: int, keep: Callable[[bytes], bytes]) -> State:
    """`keep` takes the content and gives its digest."""
    try:
        mode = os.lstat(path).st_mode
        if stat.S_ISDIR(mode):
            return State("folder", stat.S_IMODE(mode))
        if stat.S_ISLNK(mode):
            return State("link", 0, keep(os.readlink(path)))  # noqa: PTH115 - A Path would tidy the target.
        return State("file", stat.S_IMODE(mode), keep(disk.read_file(path, most)))
    except (FileNotFoundError, NotADirectoryError):
        return ABSENT


class Workspace:
    def __init__(self, root: Path, store: OpenStore, spared: Path | None = None) -> None:
        self.root = root
        self.store = store
        self._prefix = bytes(root).rstrip(b"/") + b"/"
        self._spared = {bytes(path).removeprefix(self._prefix) for path in (store.folder, spared) if path}

    def absolute(self, path: bytes) -> bytes:
        return self._prefix + path

    def place(self, path: bytes) -> Path:
        return self.root / os.fsdecode(path)

    def confine(self, absolute: Path) -> bytes:
        if not absolute.is_relative_to(self.root):
            raise GuardianError(f"It is outside the workspace {self.root}.")
        path = bytes(absolute).removeprefix(self._prefix) if absolute != self.root else b""
        if any(map(self.is_off_limits, (*parents_of(path), path))):
            raise GuardianError("Guardian leaves `.git` and its own store alone.")
        return path

    def is_off_limits(self, path: bytes) -> bool:
        return path.rpartition(b"/")[2].lower() in _OFF_LIMITS or path in self._spared

    def obstacle(self, path: bytes) -> bytes | None:
        """The link or file that stands where a folder above `path` should be."""
        for parent in parents_of(path):
            with suppress(FileNotFoundError):
                if not stat.S_ISDIR(os.lstat(self.absolute(parent)).st_mode):
                    return parent
        return None

    def state(self, path: bytes, most: int = LARGEST_FILE, *, save: bool = False) -> State:
        """Follows no link, not even on the way."""
        if self.obstacle(path):
            return ABSENT
        return read_state(self.absolute(path), most, self.store.put if save else digest_of)

    def size(self, path: bytes) -> int:
        with suppress(FileNotFoundError, NotADirectoryError):
            status = os.lstat(self.absolute(path))
            return status.st_size if stat.S_ISREG(status.st_mode) else 0
        return 0

    def walk(self, start: bytes) -> Iterator[bytes]:
        """That path and all below it, but for what is off limits."""
        waiting = [start]
        while waiting:
            yield (path := waiting.pop())
            if not (place := self.place(path)).is_symlink() and place.is_dir():
                inside = (path + b"/" + os.fsencode(child.name) for child in place.iterdir())
                waiting += [inner for inner in inside if not self.is_off_limits(inner)]

    def apply(self, moves: Moves) -> dict[bytes, str]:
        """Takes each path from its first state to its second, and gives the reason for each that failed.

        A path that is no longer in its first state is left alone. So is a folder that holds anything else.
        """
        failures: dict[bytes, str] = {}

        @contextmanager
        def attempt(path: bytes) -> Iterator[None]:
            try:
                yield
            except (GuardianError, OSError) as error:
                failures.setdefault(path, explain(error))

        inside_out = sorted(moves, reverse=True)
        removals = [path for path in inside_out if moves[path][1] == ABSENT]
        for path in removals + [path for path in reversed(inside_out) if moves[path][1] != ABSENT]:
            with attempt(path):
                self._move(path, *moves[path])
        for path in inside_out:  # Last, because a folder's mode may forbid writing in it.
            if (wanted := moves[path][1]).kind == "folder" and path not in failures:
                with attempt(path):
                    self.place(path).chmod(wanted.mode)
        for folder in {self.place(path).parent for path in moves}:
            with suppress(OSError):  # It may be among those removed.
                disk.sync_folder(folder)
        return failures

    def _move(self, path: bytes, current: State, wanted: State) -> None:
        place = self.place(path)
        self.confine(Path(os.path.normpath(place)))
        if obstacle := self.obstacle(path):
            raise GuardianError(f"{shown(obstacle)} is no longer a folder.")
        content = self.store.get(wanted.digest) if wanted.digest else b""
        if self.state(path) != current:
            raise GuardianError("It changed while it was being restored.")
        if current.kind == "folder" and wanted.kind != "folder":
            place.rmdir()
        elif current.digest and not wanted.digest:
            place.unlink()
        if wanted == ABSENT:
            return
        place.parent.mkdir(parents=True, exist_ok=True)
        if wanted.kind == "file":
            disk.replace_file(place, content, wanted.mode, writer=self.store.folder)
        elif wanted.kind == "link":
            disk.replace_with_link(place, content, writer=self.store.folder)
        elif current.kind == "folder":
            place.chmod(wanted.mode | stat.S_IRWXU)
        else:
            place.mkdir(wanted.mode | stat.S_IRWXU)
            disk.inherit_owner(place, place)
