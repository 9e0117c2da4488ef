"""Commands that take back what agents changed in their workspaces, and bring it back again."""

import re

from agw_actors.domain import texts
from agw_actors.domain.changes import ChangeSet
from agw_actors.usecases.changes import listing_of
from agw_actors.usecases.commands.call import Call
from agw_actors.usecases.restores import begin_restore, check_nobody_works_in
from agw_actors.usecases.transcript import say
from agw_actors.usecases.worktrees import folders_of

_TURN = re.compile(r"[#＃]?(\d{1,12})")
_SENDERS_HERE = "room_id = ? AND ({}->>'$.person.id') = ?"


def undo(call: Call) -> None:
    named = _named(call)
    chosen = _of_last_request(call) if named is None else named
    if applied := [each for each in chosen if each.state == "applied"]:
        begin_restore(call.tx, call.request, applied, "undo")
    elif named is None and (earlier := _senders_last(call, "asker", "applied", "id")):
        text = texts.OFFER_EARLIER(call.language, agent=earlier.agent)
        say(call.tx, call.request, text, changes=listing_of(call.tx, earlier.turn_id))
    else:
        raise texts.NOTHING_TO_UNDO.refusal()


def redo(call: Call) -> None:
    chosen = _named(call)
    if chosen is None and (last := _senders_last(call, "undone_by", "undone", "undone_in")):
        chosen = call.tx.store.change_sets.with_files("undone_in = ?", last.undone_in)
    if not (undone := [each for each in chosen or () if each.state == "undone"]):
        raise texts.NOTHING_TO_REDO.refusal()
    begin_restore(call.tx, call.request, undone, "redo")


def _named(call: Call) -> list[ChangeSet] | None:
    """Those of the turn that is given by number, or of the quoted message."""
    sets, quoted = call.tx.store.change_sets, call.quoted
    if call.argument:
        if not (number := _TURN.fullmatch(call.argument)):
            raise call.usage()
        return [each for each in sets.of_turn(int(number[1])) if each.room_id in call.rooms_within_reach()]
    if quoted is None:
        return None
    if quoted.role == "user":
        return sets.with_files("request_id = ?", quoted.id)
    return sets.of_turn(quoted.changes.turn_id) if quoted.changes else []


def _of_last_request(call: Call) -> list[ChangeSet]:
    tx, senders = call.tx, _SENDERS_HERE.format("asker")
    sql = f"SELECT coalesce(max(request_id), 0) FROM turns WHERE {senders}"
    [(request_id,)] = tx.store.turns.query(sql, call.room.id, call.request.asker.person.id)
    for turn in tx.store.turns.open_in(call.room.id):
        for folder in folders_of(tx, turn) if turn.request_id == request_id else ():
            check_nobody_works_in(tx, folder)
    return tx.store.change_sets.with_files("request_id = ?", request_id)


def _senders_last(call: Call, role: str, state: str, order: str) -> ChangeSet | None:
    clauses = f"WHERE {_SENDERS_HERE.format(role)} AND state = ? ORDER BY {order} DESC LIMIT 1"
    return next(
        iter(call.tx.store.change_sets.select(clauses, call.room.id, call.request.asker.person.id, state)),
        None,
    )
