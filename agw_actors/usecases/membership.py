"""The bot joining a group, and leaving it."""

import uuid

from agw_actors.domain import texts
from agw_actors.domain.access import switched
from agw_actors.domain.buttons import allow_button
from agw_actors.domain.happenings import Joined, Left
from agw_actors.domain.messages import Chat, Post
from agw_actors.domain.outbox import platform_key
from agw_actors.domain.rooms import without_topic
from agw_actors.store.receipts import Receipt
from agw_actors.usecases import mailboxes, rooms
from agw_actors.usecases.leases import announce_team
from agw_actors.usecases.names import learn_name
from agw_actors.usecases.preparation import cancel_waiting
from agw_actors.usecases.question_states import close_set_aside
from agw_actors.usecases.schedules import pause_schedules_of
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import enqueue


def accept_joining(tx: Transaction, joined: Joined) -> None:
    chat = joined.chat
    if not _is_news(tx, chat, joined.at):
        return
    learn_name(tx, chat, chat.chat_id, joined.name)
    language = rooms.language_at_the_door(tx, chat, joined.name, None)
    agents = [a for a in tx.store.roster.enabled if not a.only_chats or chat.chat_id in a.only_chats]
    lines = [f"- **{agent.name}** {' '.join(agent.description.split())}".rstrip() for agent in agents]
    paragraphs = [texts.GREETING(language), "\n".join(lines), texts.HELP(language)]
    if not agents:
        paragraphs = [texts.NO_AGENTS(language)]
    elif joined.hears_only_mentions:
        paragraphs[-1] = texts.HEARS_ONLY_MENTIONS(language, agent=agents[0].name)
    is_open = chat.chat_id in tx.store.channels.masked[chat.channel].allowed_chats
    text = "\n\n".join(paragraphs + [texts.NOT_OPEN_YET(language)] * (not is_open))
    buttons = () if is_open else (allow_button(language),)
    enqueue(
        tx, Post(key=uuid.uuid4().hex, chat=chat, author=None, text=text, buttons=buttons, language=language)
    )


def accept_leaving(tx: Transaction, left: Left) -> None:
    """Whoever adds the bot again must ask an owner again. Transcripts stay, and owners' tasks go on."""
    chat = left.chat
    if not _is_news(tx, chat, left.at):
        return
    channel = tx.store.channels.masked[chat.channel]
    if chat.chat_id in channel.allowed_chats:
        tx.store.channels.amend(
            chat.channel, allowed_chats=switched(channel.allowed_chats, chat.chat_id, on=False)
        )
    for agent in list(tx.store.roster.agents.values()):
        if chat.chat_id in agent.open_chats:
            tx.store.agents.amend(agent.name, open_chats=switched(agent.open_chats, chat.chat_id, on=False))
    announce_team(tx)
    for follower in tx.store.followers:
        if _is_within(follower.who.chat, chat):
            tx.store.followers.remove(follower.id)
    for preparing in tx.store.preparing:
        if _is_within(preparing.chat, chat):
            cancel_waiting(tx, preparing, tx.store.roster.agents)
    pause_schedules_of(tx, lambda place: _is_within(place, chat))
    own_rooms = {room.id for room in tx.store.rooms if _is_within(room.chat, chat)}
    close_set_aside(tx, lambda question: question.room_id in own_rooms)
    mailboxes.cancel_turns(tx, [turn for turn in tx.store.turns if turn.room_id in own_rooms])


def _is_news(tx: Transaction, chat: Chat, at: float) -> bool:
    """Events come twice and out of order, and only the latest tells whether the bot is there."""
    key = f"membership:{platform_key(chat.channel, chat.chat_id)}"
    if chat.channel not in tx.store.channels.masked:
        return False
    if (latest := tx.store.receipts.get(key)) and at <= latest.received_at:
        return False
    tx.store.receipts.remove(key)  # So that it goes to the end of the line for pruning.
    tx.store.receipts.add(Receipt(key, None, at))
    return True


def _is_within(place: Chat | None, chat: Chat) -> bool:
    return place is not None and without_topic(place) == chat
