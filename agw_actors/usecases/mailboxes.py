"""Giving turns, starting them and ending them.

A turn that can start at once is stored as started in the transaction that creates it, so a message
costs one commit before its agent sees it.
"""

import uuid
from collections.abc import Iterable
from typing import Any

from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.changes import Restore, share_files
from agw_actors.domain.events import (
    WEB,
    QueueMoved,
    agent_topic,
    channel_topic,
)
from agw_actors.domain.stream import Outcome
from agw_actors.domain.tasks import Ending
from agw_actors.domain.team import Agent
from agw_actors.domain.turns import Turn, place_in_queue, queue_of, startable
from agw_actors.usecases import cards
from agw_actors.usecases.budgets import hold_for, spent_budget
from agw_actors.usecases.changes import announce_changes
from agw_actors.usecases.posting import enqueue
from agw_actors.usecases.prompting import binding_of, briefing_of, take_news
from agw_actors.usecases.question_states import close_question, close_questions_of, owed_to_board
from agw_actors.usecases.requests import Request, settle
from agw_actors.usecases.transaction import STARTING, Transaction
from agw_actors.usecases.transcript import notify, say
from agw_actors.usecases.turn_events import assignment_for, drafts_for, stop_order, turn_event
from agw_actors.usecases.worktrees import folders_of

_NOT_SERVED = {
    "limited": texts.AGENT_LIMITED,
    "owners_only": texts.AGENT_FOR_OWNERS,
    "closed_to_token": texts.AGENT_CLOSED_TO_TOKEN,
}


def give_turn(tx: Transaction, request: Request, agent: Agent, cause_id: int, **fields: Any) -> None:
    """Or tells the room why not."""
    turn = tx.store.turns.add(
        Turn(
            id=tx.store.turns.next_id(),
            room_id=request.room.id,
            agent=agent.name,
            request_id=request.id,
            cause_id=cause_id,
            asker=request.asker,
            created_at=tx.now,
            **fields,
        )
    )
    if obstacle := _obstacle(tx, turn):
        _refuse(tx, turn, obstacle)
        return
    if len(tx.store.turns.mailbox(agent.name)) > tx.limits.queued_turns + agent.max_parallel:
        _refuse(tx, turn, texts.QUEUE_FULL)
        return
    start_turns(tx, agent.name)
    if (waiting := tx.store.turns.get(turn.id)) and waiting.state == "queued" and not waiting.held_by:
        _announce_wait(tx, request, agent, waiting)


def start_turns(tx: Transaction, name: str) -> None:
    """Starts all that the agent's mailbox allows now."""
    tx.defer(_announce_queue, name)
    if tx.agent_status(name).state != "online" or tx.gateway.draining_until or _is_being_restored(tx, name):
        return
    while turns := startable(tx.store.turns.mailbox(name), tx.store.roster.agents[name].max_parallel, tx.now):
        for waiting in turns:
            if (turn := cards.with_next_card(tx, waiting)) is None:
                end_turn(tx, waiting, "cancelled")
            elif obstacle := _obstacle(tx, turn):  # The asker's rights may have changed while it waited.
                _refuse(tx, turn, obstacle)
            elif budget := spent_budget(tx, turn):
                hold_for(tx, turn, budget)
            else:
                _start(tx, turn)


def hold_turns(tx: Transaction, name: str) -> None:
    """For an agent whose backend is down: tells each room once, and fails what has waited too long."""
    cause = tx.agent_status(name).detail
    mailbox = [turn for turn in tx.store.turns.mailbox(name) if not turn.held_by]
    told = {turn.room_id for turn in mailbox if turn.blocked_since is not None}
    for turn in mailbox:
        request = Request.behind(tx, turn)
        patience = patience_of(tx, turn)
        if turn.blocked_since is None:
            tx.store.turns.change(turn, blocked_since=tx.now)
            if turn.room_id not in told:
                told.add(turn.room_id)
                notify(tx, request, texts.BACKEND_DOWN, agent=name, cause=cause.rstrip("."))
        elif turn.state == "queued" and tx.now - turn.blocked_since >= patience:
            language = tx.language(request.room)
            waited = texts.duration(language, patience)
            fail_turn(tx, turn, texts.STAYED_DOWN(language, duration=waited, cause=cause))


def patience_of(tx: Transaction, turn: Turn) -> float:
    """How long it waits for a backend that is down."""
    return tx.limits.card_offline_seconds if turn.is_for_board else tx.limits.offline_seconds


def cancel_turns(tx: Transaction, turns: Iterable[Turn]) -> None:
    for turn in turns:
        if turn.state == "queued":
            end_turn(tx, turn, "cancelled")
        elif turn.state == "running":
            close_questions_of(tx, tx.store.turns.change(turn, state="stopping"), for_good=True)
            tx.emit(agent_topic(turn.agent), stop_order(tx, turn))
        elif turn.goes_on:
            tx.store.turns.change(turn, goes_on=False)


def requeue(tx: Transaction, turn: Turn, **fields: Any) -> None:
    """It keeps its place, at the head of its room's queue."""
    turn = tx.store.turns.change(turn, state="queued", **fields)
    tx.emit(
        WEB, turn_event(turn, "queued", position=place_in_queue(tx.store.turns.mailbox(turn.agent), turn))
    )


def dismiss(tx: Transaction, name: str, reason: texts.Phrase) -> None:
    """Ends all of an agent's turns without waiting for its actor, which is about to go."""
    for question in tx.store.questions:
        if question.agent == name:
            close_question(tx, question)
    told = set()
    for turn in tx.store.turns.mailbox(name):
        if turn.state == "running":
            tx.emit(agent_topic(name), stop_order(tx, turn))
        request = Request.behind(tx, turn)
        text = reason(tx.language(request.room), agent=name)
        if turn.room_id not in told:
            told.add(turn.room_id)
            say(tx, request, text)
        end_turn(tx, turn, "cancelled", error=text)
    for restore in tx.store.restores:
        if restore.agent == name:
            notify(tx, Request.behind(tx, restore), reason, agent=name)
            tx.store.endings.add(Ending(restore.request_id, "failed", None))
            end_restore(tx, restore)


def end_restore(tx: Transaction, restore: Restore) -> None:
    """The turns that it has held up start."""
    tx.store.restores.remove(restore.id)
    tx.defer(settle, restore.room_id, restore.request_id)
    for agent in tx.store.roster.enabled:
        start_turns(tx, agent.name)


def fail_turn(tx: Transaction, turn: Turn, cause: str, **fields: Any) -> None:
    end_turn(tx, turn, "failed", error=cause, **fields)
    notify(tx, Request.behind(tx, turn), texts.FAILED, agent=turn.agent, cause=cause)


def end_turn(tx: Transaction, turn: Turn, outcome: Outcome, *, answered: bool = False, **fields: Any) -> None:
    tx.store.turns.change(turn, state=outcome, ended_at=tx.now, **fields)
    event = turn_event(turn, "ended", outcome=outcome)
    tx.emit(WEB, event)
    tx.defer(_announce_queue, turn.agent)
    if tx.store.rooms[turn.room_id].kind != "default":  # Any chat may have followed it when the turn began.
        for channel in tx.store.channels.masked:
            tx.emit(channel_topic(channel), event)
    close_questions_of(tx, turn, for_good=True)
    if not answered:
        announce_changes(tx, Request.behind(tx, turn), turn.agent, turn.id)
    cards.note_end(tx, turn, fields.get("error"))
    tx.defer(settle, turn.room_id, turn.request_id)
    for draft in tx.store.drafts:
        if draft.turn_id == turn.id and not answered:
            note = texts.DRAFT_NEEDLESS if outcome == "completed" else texts.DRAFT_STOPPED
            enqueue(
                tx, replace(draft.post, text=note(draft.post.language)), turn_id=turn.id, closes_draft=True
            )


def _start(tx: Transaction, turn: Turn) -> None:
    turn = tx.store.turns.change(
        turn,
        state="running",
        started_at=tx.now,
        attempt=turn.attempt + 1,
        attempt_key=uuid.uuid4().hex,
        session_id=binding_of(tx, turn.room_id, turn.agent).session_id,
        briefing_digest=briefing_of(tx, turn).digest,
        not_before=None,
        news=take_news(tx, turn),
        takes_up=owed_to_board(tx, turn) if turn.is_for_board else turn.takes_up,
    )
    cards.note_start(tx, turn)
    tx.emit(agent_topic(turn.agent), assignment_for(tx, turn))
    tx.emit(WEB, turn_event(turn, "started"))
    for draft in drafts_for(tx, turn):
        tx.emit(channel_topic(draft.post.chat.channel), draft)


def _announce_queue(tx: Transaction, agent: str) -> None:
    if queue := queue_of(tx.store.turns.mailbox(agent)):
        tx.emit(WEB, QueueMoved(queue))


def _announce_wait(tx: Transaction, request: Request, agent: Agent, turn: Turn) -> None:
    mailbox = tx.store.turns.mailbox(agent.name)
    place = place_in_queue(mailbox, turn)
    tx.emit(WEB, turn_event(turn, "queued", position=place))
    status = tx.agent_status(agent.name)
    if status.state == "offline" and status != STARTING:
        hold_turns(tx, agent.name)
    elif turn.is_for_board or turn.delegators:
        return
    elif tx.gateway.draining_until:
        notify(tx, request, texts.DRAINING, agent=agent.name)
    elif turn.purpose == "talk" and (
        status.state == "online" or turn not in startable(mailbox, agent.max_parallel, tx.now)
    ):
        notify(tx, request, texts.QUEUED, agent=agent.name, place=place)


def _is_being_restored(tx: Transaction, agent: str) -> bool:
    return any(
        share_files(folder, restore.workspace)
        for restore in tx.store.restores
        for turn in tx.store.turns.mailbox(agent)
        for folder in folders_of(tx, turn)
    )


def _obstacle(tx: Transaction, turn: Turn) -> texts.Phrase | None:
    agent = tx.store.roster.agents[turn.agent]
    if not agent.enabled:
        return texts.DISABLED
    reason = tx.why_not_served(agent.name, turn.asker)
    return _NOT_SERVED[reason] if reason else None


def _refuse(tx: Transaction, turn: Turn, reason: texts.Phrase) -> None:
    request = Request.behind(tx, turn)
    text = reason(tx.language(request.room), agent=turn.agent, limit=tx.limits.queued_turns)
    end_turn(tx, turn, "failed", error=text)
    say(tx, request, text)
