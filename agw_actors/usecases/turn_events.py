"""What its agent, its chats and the page are told about a turn."""

from typing import Any

from msgspec.structs import replace

from agw_actors.domain.buttons import stop_button
from agw_actors.domain.events import (
    WEB,
    Assignment,
    StopTurn,
    TurnEvent,
    channel_topic,
)
from agw_actors.domain.outbox import Draft
from agw_actors.domain.turns import Turn
from agw_actors.usecases.changes import snapshot_before
from agw_actors.usecases.posting import chats_of, post_for
from agw_actors.usecases.prompting import prompt_for
from agw_actors.usecases.quotas import sends_only_final_answers
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.worktrees import branch_of


def assignment_for(tx: Transaction, turn: Turn) -> Assignment:
    prompt, attachments = prompt_for(tx, turn)
    return Assignment(
        room_id=turn.room_id,
        turn_id=turn.id,
        request_id=turn.request_id,
        attempt_key=turn.attempt_key or "",
        session_id=turn.session_id,
        room_name=tx.store.rooms[turn.room_id].name,
        prompt=prompt,
        attachments=attachments,
        watchers=_watchers(drafts_for(tx, turn)),
        branch=branch_of(tx, turn),
        snapshot=snapshot_before(tx, turn),
    )


def drafts_for(tx: Transaction, turn: Turn) -> list[Draft]:
    """Where the turn's text is to stream. A draft is stored only once a channel has begun it."""
    request = Request.behind(tx, turn)
    buttons = (stop_button(tx.language(request.room), turn),)
    drafts = []
    for chat in chats_of(tx, request):
        post = replace(post_for(tx, request, chat, turn.agent, ""), buttons=buttons)
        streams = not sends_only_final_answers(tx, chat.channel)
        draft = Draft(id=Draft.id_of(turn.id, post), turn_id=turn.id, post=post, streams=streams)
        drafts.append(tx.store.drafts.get(draft.id) or draft)
    return drafts


def stop_order(tx: Transaction, turn: Turn) -> StopTurn:
    return StopTurn(turn.id, turn.attempt_key or "", turn.session_id, snapshot_before(tx, turn))


def turn_event(turn: Turn, kind: Any, **fields: Any) -> TurnEvent:
    return TurnEvent(
        room_id=turn.room_id,
        turn_id=turn.id,
        request_id=turn.request_id,
        agent=turn.agent,
        kind=kind,
        **fields,
    )


def _watchers(drafts: list[Draft]) -> tuple[str, ...]:
    return (WEB, *{channel_topic(draft.post.chat.channel) for draft in drafts})
