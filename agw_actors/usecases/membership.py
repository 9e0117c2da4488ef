"""Who is in a group: it is opened and closed, the bot joins and leaves it, and people leave it."""

import uuid

from agw_actors.domain import texts
from agw_actors.domain.access import Asker, is_same_chat, switched
from agw_actors.domain.buttons import allow_button
from agw_actors.domain.happenings import Joined, Left, PeopleLeft
from agw_actors.domain.messages import Chat, Post
from agw_actors.domain.outbox import platform_key
from agw_actors.domain.team import Agent
from agw_actors.store.receipts import Receipt
from agw_actors.usecases import mailboxes, rooms
from agw_actors.usecases.leases import announce_team
from agw_actors.usecases.logins import end_logins, end_strangers_logins
from agw_actors.usecases.names import learn_name
from agw_actors.usecases.posting import enqueue, new_post
from agw_actors.usecases.preparation import cancel_waiting
from agw_actors.usecases.question_states import close_set_aside
from agw_actors.usecases.schedules import pause_for_lost_access, pause_schedules_of
from agw_actors.usecases.transaction import Transaction


def open_chat(tx: Transaction, chat: Chat, *, opened: bool) -> None:
    allowed = tx.store.channels.masked[chat.channel].allowed_chats
    if (chat.chat_id in allowed) != opened:
        tx.store.channels.amend(chat.channel, allowed_chats=switched(allowed, chat.chat_id, opened))
        end_strangers_logins(tx)


def open_agent(tx: Transaction, agent: Agent, chat: Chat, *, opened: bool) -> None:
    if (chat.chat_id in agent.open_chats) != opened:
        tx.store.agents.amend(agent.name, open_chats=switched(agent.open_chats, chat.chat_id, opened))
        announce_team(tx)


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
    open_chat(tx, chat, opened=False)
    for agent in list(tx.store.roster.agents.values()):
        open_agent(tx, agent, chat, opened=False)
    for follower in tx.store.followers:
        if is_same_chat(follower.who.chat, chat):
            tx.store.followers.remove(follower.id)
    for preparing in tx.store.preparing:
        if is_same_chat(preparing.chat, chat):
            cancel_waiting(tx, preparing, tx.store.roster.agents)
    pause_schedules_of(tx, lambda place: is_same_chat(place, chat))
    own_rooms = {room.id for room in tx.store.rooms if is_same_chat(room.chat, chat)}
    close_set_aside(tx, lambda question: question.room_id in own_rooms)
    mailboxes.cancel_turns(tx, [turn for turn in tx.store.turns if turn.room_id in own_rooms])


def accept_people_leaving(tx: Transaction, left: PeopleLeft) -> None:
    """They can no longer write there, by a login or a schedule either. What they have asked for goes on."""
    chat = left.chat
    key = f"left:{platform_key(chat.channel, chat.chat_id)}/{','.join(left.person_ids)}/{left.at}"
    if chat.channel not in tx.store.channels.masked or not tx.store.receipts.is_first(key, tx.now):
        return

    def has_left(asker: Asker) -> bool:
        return asker.person.id in left.person_ids and is_same_chat(asker.home, chat)

    end_logins(tx, has_left)
    for schedule in tx.store.schedules:
        if schedule.state == "active" and has_left(schedule.creator):
            notice = pause_for_lost_access(tx, schedule)
            language = tx.language(tx.store.rooms[notice.room_id])
            enqueue(tx, new_post(chat, None, notice.content, Asker(schedule.creator.person), language))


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
