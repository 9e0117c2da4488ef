"""Undoing and redoing change sets. The ledger decides and records; an agent's actor touches the files."""

from collections.abc import Sequence

from agw_actors.domain import texts
from agw_actors.domain.changes import ChangeSet, Direction, Restore, Restored, Span, share_files, spans_of
from agw_actors.domain.errors import Refused
from agw_actors.domain.events import agent_topic
from agw_actors.domain.listings import MOST_LISTED, code_span, file_lines
from agw_actors.domain.tasks import Ending
from agw_actors.store.tables import Lease
from agw_actors.usecases import mailboxes
from agw_actors.usecases.audit import audit_restore
from agw_actors.usecases.changes import first_files
from agw_actors.usecases.leases import check_lease
from agw_actors.usecases.prompting import add_news
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say
from agw_actors.usecases.worktrees import folders_of

_MANY_FILES = 500
_NEWS = {
    "undo": "{person} undid what you changed in an earlier turn:\n{files}",
    "redo": "{person} reversed an undo, so these changes of yours are back:\n{files}",
}


def begin_restore(tx: Transaction, request: Request, sets: Sequence[ChangeSet], direction: Direction) -> None:
    """No turn starts in those workspaces until it is done."""
    try:
        for change_set in sets:
            _check(tx, request, change_set, {each.id for each in sets})
    except Refused as refusal:
        for change_set in sets:
            files = file_lines(first_files(tx, [change_set]), change_set.total, "en")
            audit_restore(
                tx, change_set, request.asker.person, direction, "refused", what=files, why=str(refusal)
            )
        raise
    if (total := sum(each.total for each in sets)) > _MANY_FILES:
        notify(tx, request, texts.RESTORING, count=total)
    for number, workspace in enumerate(dict.fromkeys(each.workspace for each in sets)):
        there = [each for each in sets if each.workspace == workspace]
        restore = Restore(
            id=f"{request.id}/{number}",
            agent=there[-1].agent,
            workspace=workspace,
            direction=direction,
            spans=spans_of(there, direction),
            room_id=request.room.id,
            request_id=request.id,
            asker=request.asker,
        )
        tx.emit(agent_topic(restore.agent), tx.store.restores.add(restore))


def check_nobody_works_in(tx: Transaction, workspace: str) -> None:
    for turn in tx.store.turns:
        if turn.state != "queued" and any(share_files(workspace, theirs) for theirs in folders_of(tx, turn)):
            raise texts.WORKSPACE_IN_USE.refusal(agent=turn.agent)


def report_restored(tx: Transaction, lease: Lease, restore_id: str, span: Span, restored: Restored) -> None:
    check_lease(tx, lease)
    restore = tx.store.restores.get(restore_id)
    if restore is None or restore.spans[0] != span:
        return
    request = Request.behind(tx, restore)
    sets = tx.store.change_sets.with_files("id IN (SELECT unnest(?))", list(span.change_sets))
    if failed := restored.conflicts or restored.error:
        _report_failure(tx, request, restore, sets, restored)
    else:
        _report_success(tx, request, restore, sets)
    if restore.spans[1:] and not failed:
        tx.emit(agent_topic(restore.agent), tx.store.restores.change(restore, spans=restore.spans[1:]))
    else:
        mailboxes.end_restore(tx, restore)


def _check(tx: Transaction, request: Request, change_set: ChangeSet, together: set[int]) -> None:
    if not tx.may_act_for(request.asker, change_set.undone_by or change_set.asker):
        raise texts.NOT_YOURS_TO_UNDO.refusal()
    if (agent := tx.store.roster.agents.get(change_set.agent)) is None or not agent.enabled:
        raise (texts.DISABLED if agent else texts.REMOVED).refusal(agent=change_set.agent)
    if any(share_files(change_set.workspace, other.workspace) for other in tx.store.restores):
        raise texts.STILL_RESTORING.refusal()
    check_nobody_works_in(tx, change_set.workspace)
    for other in tx.store.change_sets.overlapping(change_set, change_set.ended_at or tx.now):
        if other.id not in together or other.workspace != change_set.workspace:
            raise texts.OVERLAPPED.refusal(turn=change_set.turn_id, agent=other.agent, other=other.turn_id)


def _report_success(tx: Transaction, request: Request, restore: Restore, sets: list[ChangeSet]) -> None:
    person, direction, language = request.asker.person, restore.direction, tx.language(request.room)
    for each in sets:
        if direction == "undo":
            tx.store.change_sets.revise(each, state="undone", undone_in=request.id, undone_by=request.asker)
        else:
            tx.store.change_sets.revise(each, state="applied", undone_in=None, undone_by=None)
        files = first_files(tx, [each])
        in_english = file_lines(files, each.total, "en", undone=direction == "undo")
        audit_restore(
            tx, each, person, direction, "done", what=in_english, why=f"Asked for in message {request.id}."
        )
        if each.agent in tx.store.roster.agents:
            add_news(
                tx, each.room_id, each.agent, _NEWS[direction].format(person=person.name, files=in_english)
            )
        title = texts.RESTORED[direction](language, person=person.name, agent=each.agent)
        text = f"{title}\n\n{file_lines(files, each.total, language, undone=direction == 'undo')}"
        say(tx, request.in_public(), text, heard=each.room_id == request.room.id)


def _report_failure(
    tx: Transaction, request: Request, restore: Restore, sets: list[ChangeSet], restored: Restored
) -> None:
    paths = ", ".join(map(code_span, restored.conflicts[:MOST_LISTED])) + " …" * (
        len(restored.conflicts) > MOST_LISTED
    )
    phrase, outcome = (texts.CHANGED_SINCE, "conflict") if paths else (texts.NOT_RESTORED, "failed")
    values = {
        "agent": sets[0].agent,
        "turn": sets[0].turn_id,
        "paths": paths,
        "cause": code_span(restored.error),
    }
    for each in sets:
        files = file_lines(first_files(tx, [each]), each.total, "en")
        audit_restore(
            tx, each, request.asker.person, restore.direction, outcome, what=files, why=phrase("en", **values)
        )
    notify(tx, request, phrase, **values)
    tx.store.endings.add(Ending(request.id, "failed", None))
