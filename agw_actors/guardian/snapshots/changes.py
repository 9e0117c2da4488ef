"""What differs between two snapshots."""

from dataclasses import dataclass
from stat import S_IMODE, S_ISDIR, S_ISLNK
from typing import Literal

from agw_actors.guardian.snapshots.trees import Entry, Reason, load_tree
from agw_actors.guardian.store import OpenStore
from agw_actors.guardian.workspace import ABSENT, Moves, State, shown

Kind = Literal["edited", "deleted", "created"]


@dataclass(frozen=True)
class Change:
    path: str
    kind: Kind


@dataclass(frozen=True)
class Outside:
    """Something that changed, or may have, and that at least one of the snapshots does not hold."""

    path: str  # A folder's ends in a slash.
    kind: Kind
    reason: Reason


@dataclass(frozen=True)
class Changes:
    files: tuple[Change, ...]
    outside: tuple[Outside, ...]


@dataclass(frozen=True)
class Comparison:
    moves: Moves  # Before and after, for folders too.
    outside: tuple[Outside, ...]

    @property
    def files(self) -> dict[bytes, Change]:
        return {
            path: Change(shown(path), _kind(bool(old.digest), bool(new.digest)))
            for path, (old, new) in self.moves.items()
            if old.digest or new.digest
        }


def compare(store: OpenStore, before: bytes, after: bytes) -> Comparison:
    moves = {}
    outside = []
    waiting = [(b"", before, after)]
    while waiting:
        prefix, old_digest, new_digest = waiting.pop()
        if old_digest == new_digest:
            continue
        olds, news = load_tree(store, old_digest).entries, load_tree(store, new_digest).entries
        for name in olds.keys() | news.keys():
            old, new, path = olds.get(name), news.get(name), prefix + name
            if old == new:
                continue
            if left_out := next((entry for entry in (old, new) if entry and entry.outside), None):
                # Never "created" just because an ignore file changed: a revert would delete it.
                if left_out.outside and not (old and new and old.stamp == new.stamp != 0):
                    label = shown(path) + "/" * S_ISDIR(left_out.mode)
                    outside.append(Outside(label, _kind(bool(old), bool(new)), left_out.outside))
                continue
            if _state(old) != _state(new):
                moves[path] = (_state(old), _state(new))
            waiting.append((path + b"/", _tree(old), _tree(new)))
    return Comparison(dict(sorted(moves.items())), tuple(sorted(outside, key=lambda item: item.path)))


def _kind(before: bool, after: bool) -> Kind:
    return "edited" if before and after else "deleted" if before else "created"


def _tree(entry: Entry | None) -> bytes:
    return entry.digest if entry and S_ISDIR(entry.mode) else b""


def _state(entry: Entry | None) -> State:
    if entry is None:
        return ABSENT
    if S_ISDIR(entry.mode):
        return State("folder", S_IMODE(entry.mode))
    if S_ISLNK(entry.mode):
        return State("link", 0, entry.digest)
    return State("file", S_IMODE(entry.mode), entry.digest)
