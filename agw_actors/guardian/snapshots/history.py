"""One workspace's snapshots."""

import math
import os
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from pathlib import Path

from agw_actors.guardian.errors import GuardianError, NotSaved
from agw_actors.guardian.snapshots.changes import Change, Changes, Outside, compare
from agw_actors.guardian.snapshots.diffs import unified_diff
from agw_actors.guardian.snapshots.scanning import Progress, Scan
from agw_actors.guardian.store import OpenStore, Record, Store, digest_of
from agw_actors.guardian.workspace import ABSENT, Moves, Workspace, shown

_HOUR = 3_600


@dataclass(frozen=True)
class Reverted:
    files: tuple[Change, ...] = ()  # The changes that are now taken back.
    conflicts: tuple[str, ...] = ()  # Changed since. If there are any, nothing was touched.
    failures: Mapping[str, str] = field(default_factory=dict)  # What could not be written, and why.
    outside: tuple[Outside, ...] = ()  # Left as they are.


class Snapshots:
    """Every method blocks, and may be called from any thread or process. Errors are `GuardianError`s."""

    def __init__(self, workspace: Path, store: Store, spared: Path | None = None) -> None:
        """`spared` is a folder that no snapshot holds, should it lie in the workspace."""
        self._root = workspace.resolve()
        self._store = store
        self._spared = spared and spared.resolve()
        self._renewed_at = 0.0

    def take(self, progress: Progress | None = None, *, as_of: int | None = None) -> str:
        """Gives the snapshot's id once it is on the disk. Raises `TooLarge` past the store's limits.

        A file that was written after `as_of`, in nanoseconds since 1970, is left outside.
        """
        root = bytes(self._root)
        with self._store.open() as store:
            last = store.last_snapshot(root)
            scan = Scan(Workspace(self._root, store, self._spared), as_of)
            tree = scan.run(last.digest if last else b"", progress)
            record = Record(digest_of(root + tree).hex()[:32], "snapshot", "", root, root, tree, store.now)
            # Marking an unchanged one as used costs a sync, which is most of a small workspace's time.
            if store.has_changed or not last or last.id != record.id or store.now > self._renewed_at + _HOUR:
                store.add(record)
                store.commit()
                self._renewed_at = store.now
        return record.id

    def changes(self, before: str, after: str) -> Changes:
        """Raises `NotSaved` for a snapshot that was pruned, as `diffs` and `revert` do."""
        with self._store.open() as store:
            found = compare(store, self._record(store, before).digest, self._record(store, after).digest)
        return Changes(tuple(found.files.values()), found.outside)

    def diffs(
        self, before: str, after: str, paths: Collection[str] | None = None, characters: float = math.inf
    ) -> dict[str, str]:
        """The unified diff of each changed file, or of those among `paths`, up to about `characters`."""
        diffs = {}
        with self._store.open() as store:
            found = compare(store, self._record(store, before).digest, self._record(store, after).digest)
            for path, change in found.files.items():
                if characters > 0 and (paths is None or change.path in paths):
                    diffs[change.path] = unified_diff(store, path, *found.moves[path])
                    characters -= len(diffs[change.path])
        return diffs

    def revert(self, before: str, after: str, skip: Collection[str] = ()) -> Reverted:
        """Takes back what changed from `before` to `after`, except at the paths in `skip`.

        It overwrites only what `after` holds, so `revert(after, before)` reverses it. Calling it again is
        harmless, and finishes one that was cut short.
        """
        with self._store.open() as store:
            old, new = self._record(store, before), self._record(store, after)
            found = compare(store, old.digest, new.digest)
            wanted = {path: states for path, states in found.moves.items() if shown(path) not in skip}
            workspace = Workspace(self._root, store)
            moves, conflicts = _plan(workspace, wanted)
            if conflicts:
                return Reverted(conflicts=tuple(map(shown, conflicts)), outside=found.outside)
            for state in {state for states in moves.values() for state in states if state.digest}:
                store.get(state.digest)  # A damaged copy stops it now, not halfway.
            store.keep([old, new])
            store.commit()
            failures = workspace.apply(moves)
        files = found.files
        return Reverted(
            files=tuple(change for path, change in files.items() if path in wanted and path not in failures),
            # A new folder stays if something else has been put in it.
            failures={
                shown(path): why
                for path, why in failures.items()
                if path in files or moves[path][1] != ABSENT
            },
            outside=found.outside,
        )

    def prune(self) -> None:
        """Applies the store's limits now. `take` does so by itself when it is due."""
        with self._store.open() as store:
            store.prune()
            store.commit()

    def _record(self, store: OpenStore, snapshot: str) -> Record:
        record = store.record(snapshot)
        if record is None or record.kind != "snapshot" or record.workspace != bytes(self._root):
            raise NotSaved(f"The snapshot {snapshot} of {self._root} is no longer kept.")
        return record


def _plan(workspace: Workspace, changes: Moves) -> tuple[Moves, list[bytes]]:
    """The moves that are left to make, and the paths that somebody has changed since."""
    moves: Moves = {}
    conflicts = []
    for path, (old, new) in changes.items():
        try:
            current = workspace.state(path)
            if current == old:
                continue
            # The last two lose nothing, and are how a revert that was cut short leaves a path.
            expected = (
                current == new
                or (current.kind == "folder" and "folder" in (old.kind, new.kind))
                or (current == ABSENT and {old.kind, new.kind} in ({"folder", "file"}, {"folder", "link"}))
            )
            obstacle = workspace.obstacle(path)
            in_the_way = (obstacle and obstacle not in moves) or (
                current.kind == "folder" and old.digest and not _held_by(workspace, path) <= changes.keys()
            )
            if expected and not in_the_way:
                moves[path] = (current, old)
            elif old.digest or new.digest:
                conflicts.append(path)
        except (GuardianError, OSError):
            conflicts.append(path)
    return moves, conflicts


def _held_by(workspace: Workspace, folder: bytes) -> set[bytes]:
    return {
        (inner + b"/" + name).removeprefix(workspace.absolute(b""))
        for inner, folders, files in os.walk(workspace.absolute(folder))
        for name in folders + files
    }
