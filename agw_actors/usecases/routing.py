"""Taking an accepted message to its room, as a command or as talk for the agents that it addresses."""

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.commands import Invocation, parse_command
from agw_actors.domain.messages import Chat, Inbound
from agw_actors.domain.outbox import Sent
from agw_actors.domain.rooms import Room
from agw_actors.domain.routing import route
from agw_actors.usecases import commands, rooms
from agw_actors.usecases.talk import files_sent_ahead, take_talk
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, store_request


def take_message(tx: Transaction, inbound: Inbound, asker: Asker, *, here: Room, current: Room) -> int:
    """`here` is where it was written, and `current` the task that its sender follows from there, if any."""
    invocation = parse_command(inbound.text)
    rooms.note_language(tx, here, inbound.text, invocation)
    if invocation:
        room = current if invocation.command and invocation.command.in_task else here
        return _take_command(tx, inbound, tx.store.rooms[room.id], asker, invocation)
    roster, chat = tx.store.roster, asker.chat
    quoted = answer_shown_as(tx, chat, inbound.quoted_id)
    root = answer_shown_as(tx, chat, chat.topic_root if chat else None)
    quoted_agent, host = (
        roster.agents[sent.agent] if sent and sent.agent else None for sent in (quoted, root)
    )
    routed = route(inbound, roster, quiet=rooms.quiet_room(tx, here).quiet, quoted=quoted_agent, host=host)
    if quoted and routed.agents == [quoted_agent]:
        current = entered(tx, asker, quoted.room_id) or current
    # Talk among people is the chat's, whichever task the speaker follows. A lone file waits where they write.
    is_for_task = routed.agents or (routed.unrouted == "no_text" and (inbound.files or inbound.citation))
    return take_talk(tx, inbound, tx.store.rooms[(current if is_for_task else here).id], asker, routed)


def entered(tx: Transaction, asker: Asker, room_id: str | None) -> Room | None:
    """That room, if it is still there and open to them."""
    if room_id is None or (room := tx.store.rooms.get(room_id)) is None or room.deleted_at:
        return None
    return room if tx.may_enter(asker, room) else None


def answer_shown_as(tx: Transaction, chat: Chat | None, platform_id: str | None) -> Sent | None:
    sent = rooms.find_sent(tx, chat.channel, platform_id) if chat else None
    return sent if sent and sent.agent in tx.store.roster.agents else None


def _take_command(tx: Transaction, inbound: Inbound, room: Room, asker: Asker, invocation: Invocation) -> int:
    room = rooms.note_language(tx, room, inbound.text, invocation)
    content, heard = commands.as_transcribed(invocation, inbound.content)
    if (age := inbound.age(tx.now)) > tx.limits.late_seconds:  # It was about things as they stood then.
        request = store_request(tx, room, asker, content, heard=False, ignored="too_old")
        notify(tx, request, texts.TOO_OLD, age=texts.duration(tx.language(room), age))
        return request.id
    if inbound.cancelled_for and heard:
        return store_request(tx, room, asker, content, heard=False, ignored="cancelled").id
    sent_ahead = files_sent_ahead(tx, room, asker) if heard and not inbound.is_scheduled else []
    files = tuple(dict.fromkeys((*inbound.files, *sent_ahead)))
    request = store_request(tx, room, asker, content, heard=heard, files=files)
    commands.run(tx, request, invocation, inbound)
    return request.id
