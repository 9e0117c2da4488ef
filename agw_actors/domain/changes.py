"""What turns changed in workspaces, and the jobs that take it back."""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from agw_actors.domain.access import Asker
from agw_actors.domain.listings import FileChange

Direction = Literal["undo", "redo"]


class Snapshot(Struct, frozen=True):
    workspace: str
    id: str


class ChangeSet(Struct, frozen=True, kw_only=True):
    """What happened in a workspace during one attempt at a turn."""

    id: int
    attempt_key: str
    turn_id: int
    room_id: str
    request_id: int
    agent: str
    asker: Asker
    workspace: str
    snapshot_before: str
    began_at: float
    may_write: bool  # If not, it has asked for nothing that changes a file, and its backend would have.
    state: Literal["open", "empty", "applied", "undone"] = "open"
    snapshot_after: str = ""
    ended_at: float | None = None
    total: int = 0
    overlapped: bool = False
    undone_in: int | None = None  # The command's request.
    undone_by: Asker | None = None


class ChangedFile(Struct, frozen=True):
    id: int
    change_set: int
    turn_id: int
    change: FileChange
    diff: str | None  # None if it is outside the snapshots, or past the limit.


class Recorded(Struct, frozen=True):
    """What an agent's actor found when the attempt ended."""

    snapshot_after: str = ""
    files: tuple[tuple[FileChange, str | None], ...] = ()  # With their diffs.
    total: int = 0
    error: str = ""


class Span(Struct, frozen=True):
    """One revert: the workspace is to go back to `wanted`, in the files where `held` differs from it."""

    wanted: str
    held: str
    change_sets: tuple[int, ...]


class Restore(Struct, frozen=True, kw_only=True):
    """An undo or redo in one workspace, for an agent's actor to run a span at a time."""

    id: str
    agent: str
    workspace: str
    direction: Direction
    spans: tuple[Span, ...]  # Those that are left.
    room_id: str
    request_id: int
    asker: Asker


class Restored(Struct, frozen=True):
    conflicts: tuple[str, ...] = ()  # Changed since. If there are any, nothing was touched.
    error: str = ""


def share_files(workspace: str, other: str) -> bool:
    inner, outer = sorted((f"{workspace.rstrip('/')}/", f"{other.rstrip('/')}/"), key=len, reverse=True)
    return inner.startswith(outer)


def spans_of(change_sets: Sequence[ChangeSet], direction: Direction) -> tuple[Span, ...]:
    """In the order to revert them. Those that overlapped cannot be told apart, so they go as one."""
    groups: list[list[ChangeSet]] = []
    for each in sorted(change_sets, key=lambda each: (each.began_at, each.id)):
        if groups and each.began_at < max(map(_end_of, groups[-1])):
            groups[-1].append(each)
        else:
            groups.append([each])
    ends = [
        (group[0].snapshot_before, max(group, key=_end_of).snapshot_after, tuple(each.id for each in group))
        for group in groups
    ]
    if direction == "undo":
        return tuple(Span(before, after, ids) for before, after, ids in reversed(ends))
    return tuple(Span(after, before, ids) for before, after, ids in ends)


def _end_of(change_set: ChangeSet) -> float:
    return change_set.ended_at or 0
