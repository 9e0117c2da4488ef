"""Taking a snapshot. The one before it is the cache: a file whose stamp is the same is not read again."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from stat import S_IFLNK, S_IFMT, S_IFREG, S_ISDIR, S_ISLNK, S_ISREG

from agw_actors.guardian.errors import GuardianError, NotSaved, TooLarge
from agw_actors.guardian.snapshots.ignoring import IGNORE_FILES, Rules
from agw_actors.guardian.snapshots.tracked import tracked_though_ignored
from agw_actors.guardian.snapshots.trees import Entry, Tree, load_tree, save_tree, stamp_of
from agw_actors.guardian.store import MB
from agw_actors.guardian.workspace import Workspace, read_state

Progress = Callable[[int, int], None]  # Files read so far, and files to read.

_SECOND = 10**9
# A file's clock moves in steps, so a second write within the step leaves the same stamp.
_FINE_STEP = _SECOND // 20
_COARSE_STEP = 3 * _SECOND


@dataclass(slots=True)
class _Folder:
    prefix: bytes  # Its path and a slash; empty for the workspace itself.
    entry: Entry  # In its parent. Until the scan ends, the digest is the one from the snapshot before.
    rules: Rules
    is_ignored: bool = False  # It is entered only for the files that git tracks.
    before: Tree = field(default_factory=Tree)
    entries: dict[bytes, Entry] = field(default_factory=dict)


class Scan:
    def __init__(self, workspace: Workspace, as_of: int | None = None) -> None:
        self._workspace = workspace
        self._as_of = as_of
        self._tracked = tracked_though_ignored(workspace.root)
        self._limits = workspace.store.limits
        self._started = time.time_ns()
        self._folders: list[_Folder] = []
        self._unread: list[tuple[_Folder, bytes]] = []
        self._files = self._bytes = 0

    def run(self, previous: bytes, progress: Progress | None) -> bytes:
        """Gives the digest of the workspace's tree. The limits are checked before any file is read."""
        top = Entry(0, digest=previous)
        self._folders.append(_Folder(b"", top, Rules.above(self._workspace.root, self._tracked)))
        for folder in self._folders:  # It grows meanwhile.
            self._survey(folder)
        for count, (folder, name) in enumerate(self._unread, 1):
            self._read(folder, name)
            if progress and (count % 1000 == 0 or count == len(self._unread)):
                progress(count, len(self._unread))
        for folder in reversed(self._folders):
            tree = Tree(folder.entries, folder.rules.key)
            if folder.entry.outside:
                folder.entry.digest = b""
            elif tree != folder.before:
                folder.entry.digest = save_tree(self._workspace.store, tree)
        return top.digest

    def _survey(self, folder: _Folder) -> None:
        base = self._workspace.absolute(folder.prefix)
        try:
            found = _list(base)
        except OSError as error:
            if not folder.prefix:
                raise GuardianError(f"{self._workspace.root} cannot be read: {error.strerror}.") from None
            folder.entry.outside = "unreadable"
            return
        for name in IGNORE_FILES:
            if name in found:
                folder.rules = folder.rules.with_file(base[:-1], name)
        try:
            folder.before = load_tree(self._workspace.store, folder.entry.digest)
        except NotSaved:
            folder.before = Tree()  # Everything is read again, which mends the store.
        same_rules = folder.before.rules == folder.rules.key
        for name, status in found.items():
            old = folder.before.entries.get(name)
            if old and old.settled and same_rules and old.stamp == stamp_of(status):
                entry = old
            else:
                entry = self._examine(folder, name, status, old, same_rules)
            folder.entries[name] = entry
            if not entry.outside:
                self._bytes += status.st_size
        self._files += len(found)
        if self._bytes > self._limits.save_bytes or self._files > self._limits.save_files:
            raise TooLarge(
                f"{self._workspace.root} holds more than {self._limits.save_bytes / MB:g} MB or "
                f"{self._limits.save_files:,} files. List what needs no undo in .agwignore."
            )

    def _examine(
        self, folder: _Folder, name: bytes, status: os.stat_result, old: Entry | None, same_rules: bool
    ) -> Entry:
        path, mode = folder.prefix + name, status.st_mode
        if self._workspace.is_off_limits(path) or not (S_ISREG(mode) or S_ISDIR(mode) or S_ISLNK(mode)):
            return Entry(S_IFMT(mode), outside="special")
        if old and S_IFMT(old.mode) != S_IFMT(mode):
            old = None
        absolute, is_tracked = self._workspace.absolute(path), path in self._tracked
        if old and same_rules and not is_tracked:
            ignored = old.outside == "ignored"
        else:
            ignored = folder.is_ignored or folder.rules.ignores(absolute, is_folder=S_ISDIR(mode))
        entry = Entry(mode, stamp_of(status))
        is_left_out = ignored
        if is_tracked:
            is_left_out = folder.rules.ignores(absolute, is_folder=S_ISDIR(mode), is_tracked=True)
        if is_left_out:
            entry.outside = "ignored"
        elif S_ISDIR(mode):
            entry = Entry(mode, digest=old.digest if old else b"")
            self._folders.append(_Folder(path + b"/", entry, folder.rules, ignored))
        elif status.st_size > self._limits.file_bytes:
            entry.outside = "too_large"
        elif old and old.settled and old.stamp == entry.stamp:
            return old
        else:
            step = (
                _FINE_STEP if status.st_mtime_ns % _SECOND and status.st_ctime_ns % _SECOND else _COARSE_STEP
            )
            entry.settled = status.st_ctime_ns < self._started - step
            self._unread.append((folder, name))
        return entry

    def _read(self, folder: _Folder, name: bytes) -> None:
        entry = folder.entries[name]
        path = self._workspace.absolute(folder.prefix + name)
        try:
            state = read_state(path, self._limits.file_bytes, self._workspace.store.put)
            if self._as_of and state.digest and self._as_of <= os.lstat(path).st_ctime_ns <= time.time_ns():
                folder.entries[name] = Entry(entry.mode, outside="late")
                return
        except (GuardianError, OSError):
            state = None
        if state and state.digest:
            entry.digest = state.digest
            entry.mode = state.mode | (S_IFLNK if state.kind == "link" else S_IFREG)
        elif state and state.kind == "absent":
            del folder.entries[name]
        else:
            entry.outside, entry.settled = "unreadable", False


def _list(folder: bytes) -> dict[bytes, os.stat_result]:
    found = {}
    with os.scandir(folder) as children:
        for child in children:
            try:
                found[child.name] = child.stat(follow_symlinks=False)
            except FileNotFoundError:
                continue  # Another program has just removed it.
    return found
