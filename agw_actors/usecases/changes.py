"""Recording what an attempt changed in its workspace, and showing that to people and agents."""

from collections.abc import Iterable, Sequence
from typing import Literal

from agw_actors.domain import texts
from agw_actors.domain.changes import ChangedFile, ChangeSet, Recorded, Snapshot, share_files
from agw_actors.domain.errors import NotFound
from agw_actors.domain.listings import MOST_LISTED, FileChange, Listing, code_span
from agw_actors.domain.messages import storable
from agw_actors.domain.turns import Turn
from agw_actors.domain.visitors import THE_ADMIN, Visitor
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say

_MOST_HANDED_OVER = 20  # Turns.


def open_change_set(tx: Transaction, turn: Turn, before: Snapshot, *, may_write: bool) -> None:
    if known := tx.store.change_sets.open_for(turn.attempt_key):
        tx.store.change_sets.change(known, may_write=known.may_write or may_write)
        return
    tx.store.change_sets.add(
        ChangeSet(
            id=tx.store.change_sets.next_id(),
            attempt_key=turn.attempt_key or "",
            turn_id=turn.id,
            room_id=turn.room_id,
            request_id=turn.request_id,
            agent=turn.agent,
            asker=turn.asker,
            workspace=before.workspace,
            snapshot_before=before.id,
            began_at=turn.started_at or tx.now,
            may_write=may_write,
        )
    )


def snapshot_before(tx: Transaction, turn: Turn) -> Snapshot | None:
    begun = tx.store.change_sets.open_for(turn.attempt_key)
    return Snapshot(begun.workspace, begun.snapshot_before) if begun else None


def record_changes(tx: Transaction, attempt_key: str, recorded: Recorded) -> None:
    """It needs no lease: what a dismissed agent has changed can still be undone."""
    sets = tx.store.change_sets
    if (ending := sets.open_for(attempt_key)) is None:
        return
    request = Request.behind(tx, ending)
    if recorded.error:
        report_unrecorded(tx, ending.turn_id, recorded.error)
    overlapped = recorded.total > 0 and _had_company(tx, ending)
    if not recorded.total or (overlapped and not ending.may_write):
        sets.change(ending, state="empty", ended_at=tx.now)
        return
    found = {"snapshot_after": recorded.snapshot_after, "total": recorded.total, "overlapped": overlapped}
    sets.change(ending, state="applied", ended_at=tx.now, **found)
    for change, diff in recorded.files:
        file_id = tx.store.changed_files.next_id()
        tx.store.changed_files.add(
            ChangedFile(file_id, ending.id, ending.turn_id, change, diff and storable(diff))
        )
    if tx.store.turns.get(ending.turn_id) is None:
        announce_changes(tx, request, ending.agent, ending.turn_id)


def report_unrecorded(tx: Transaction, turn_id: int, cause: str) -> None:
    if (turn := tx.store.turns.get(turn_id)) and tx.store.receipts.is_first(f"unrecorded:{turn_id}", tx.now):
        notify(tx, Request.behind(tx, turn), texts.NOT_RECORDED, agent=turn.agent, cause=code_span(cause))


def announce_changes(tx: Transaction, request: Request, agent: str, turn_id: int) -> None:
    """For a turn that has no answer to list them."""
    if listing := listing_of(tx, turn_id):
        text = texts.CHANGED_WITHOUT_ANSWER(tx.language(request.room), agent=agent)
        say(tx, request, text, heard=True, changes=listing)


def listing_of(tx: Transaction, turn_id: int) -> Listing | None:
    if not (sets := tx.store.change_sets.of_turn(turn_id)):
        return None
    total, overlapped = sum(each.total for each in sets), any(each.overlapped for each in sets)
    if len(sets) == 1:
        return Listing(turn_id, first_files(tx, sets), total, overlapped)
    # Several attempts may have changed one file.
    files = [file.change for file in tx.store.changed_files.select("WHERE turn_id = ? ORDER BY id", turn_id)]
    by_path: dict[str, FileChange] = {}
    for file in files:
        if file.path not in by_path or file.kind != "edited" or file.outside:
            by_path[file.path] = file
    listed = tuple(by_path.values())
    return Listing(turn_id, listed[:MOST_LISTED], total - len(files) + len(listed), overlapped)


def state_of_changes(
    tx: Transaction, turn_id: int, visitor: Visitor = THE_ADMIN
) -> Literal["applied", "undone"]:
    if not (sets := [each for each in tx.store.change_sets.of_turn(turn_id) if visitor.sees(each.room_id)]):
        raise NotFound(f"Turn {turn_id} has no recorded changes.")
    return "undone" if all(each.state == "undone" for each in sets) else "applied"


def first_files(tx: Transaction, change_sets: Sequence[ChangeSet]) -> tuple[FileChange, ...]:
    clauses = "WHERE change_set IN (SELECT unnest(?)) ORDER BY id LIMIT ?"
    files = tx.store.changed_files.select(clauses, [each.id for each in change_sets], MOST_LISTED)
    return tuple(file.change for file in files)


def handed_over(tx: Transaction, agent: str, turn_ids: Iterable[int], characters: int) -> list[str]:
    """The diffs of other agents' turns, for the prompt of one that takes their work over."""
    changing = sorted(tx.store.change_sets.turn_ids.intersection(turn_ids))[-_MOST_HANDED_OVER:]
    sets = [each for turn_id in changing for each in tx.store.change_sets.of_turn(turn_id)]
    sets = [each for each in sets if each.agent != agent and each.state == "applied"]
    return [_diff_of(tx, each, characters // len(sets)) for each in sets]


def _diff_of(tx: Transaction, change_set: ChangeSet, characters: int) -> str:
    files = tx.store.changed_files.select("WHERE change_set = ? ORDER BY id", change_set.id)
    diff = "".join(file.diff or f"{file.change.path}: {file.change.kind}\n" for file in files)
    if len(diff) > characters:
        diff = f"{diff[:characters]}\n[The rest is left out]"
    return f"[What {change_set.agent} changed in {change_set.workspace}]\n{diff.rstrip()}"


def _had_company(tx: Transaction, ending: ChangeSet) -> bool:
    sets = tx.store.change_sets
    at_work = [other for other in sets if other.id != ending.id and tx.store.turns.get(other.turn_id)]
    return any(
        other.may_write and share_files(other.workspace, ending.workspace) for other in at_work
    ) or bool(sets.overlapping(ending, tx.now))
