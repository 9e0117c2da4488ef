"""What a chat's message needs before it is routed: its files, what it quotes or forwards, and names."""

import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain import texts
from agw_actors.domain.access import Asker
from agw_actors.domain.attachments import MOST_FILES
from agw_actors.domain.citations import Cited, block_quote
from agw_actors.domain.errors import Unavailable
from agw_actors.domain.messages import (
    Attachment,
    Chat,
    Inbound,
    Message,
    Needs,
    Preparing,
    RemoteFile,
    storable,
)
from agw_actors.domain.rooms import room_id_of
from agw_actors.domain.routing import with_implied_mention
from agw_actors.store.tables import Refusal
from agw_actors.usecases import rooms
from agw_actors.usecases.introductions import conclude_introduction
from agw_actors.usecases.names import claim_look_up, learn_name
from agw_actors.usecases.posting import GATEWAY
from agw_actors.usecases.requests import Request
from agw_actors.usecases.transaction import Transaction
from agw_actors.usecases.transcript import notify, say, store_message, store_request

log = logging.getLogger(__name__)

_REMINDER_CHARACTERS = 2_000  # For what is in the transcript already.
_CITED_CHARACTERS = 100_000


class Fetched(Struct, frozen=True):
    """What a channel found for a message's `Needs`."""

    files: tuple[Attachment, ...] = ()
    cited: tuple[Cited, ...] = ()
    sender_name: str = ""
    chat_name: str = ""
    problems: tuple[str, ...] = ()
    spoken: dict[RemoteFile, str] = {}  # The words of voice notes, which stand in for their files.

    def with_words(self, text: str, files: Iterable[RemoteFile]) -> str:
        return "\n".join(filter(None, (text, *map(self.spoken.get, files))))


def plan_preparation(tx: Transaction, inbound: Inbound, chat: Chat) -> tuple[Inbound, Needs]:
    """Fills in what the ledger knows itself, and says what only the platform does."""
    cited_id = inbound.quoted_id or (chat.topic_root if _joins_unseen_topic(tx, inbound, chat) else None)
    known = rooms.find_message(tx, chat.channel, cited_id)
    if known and (inbound.quoted_id or known.files):  # A topic's room starts with its root's words anyway.
        inbound = _citing(inbound, known)
    # A draft is not in the transcript yet, and the platform does not give a card's words.
    unknown = [cited_id] if cited_id and not (known or rooms.find_sent(tx, chat.channel, cited_id)) else []
    has_only_ids = not inbound.sender.name
    return inbound, Needs(
        files=inbound.remote_files,
        messages=(*unknown, *[inbound.id] * inbound.is_forward),
        sender_name=has_only_ids and claim_look_up(tx, chat, inbound.sender.id),
        chat_name=has_only_ids and chat.is_group and claim_look_up(tx, chat, chat.chat_id),
    )


def prepared(tx: Transaction, preparing: Preparing, fetched: Fetched) -> Inbound:
    chat, inbound = preparing.chat, preparing.inbound
    learn_name(tx, chat, inbound.sender.id, fetched.sender_name)
    learn_name(tx, chat, chat.chat_id, fetched.chat_name)
    tx.defer(conclude_introduction, preparing.id)
    cited = [replace(each, text=fetched.with_words(each.text, each.remote_files)) for each in fetched.cited]
    citation = storable(block_quote(cited, _CITED_CHARACTERS))
    if fetched.spoken.keys() & inbound.remote_files:
        spoken = replace(inbound, text=fetched.with_words(inbound.text, inbound.remote_files))
        inbound = _with_spoken_mention(tx, spoken)
    return replace(
        inbound,
        files=(*fetched.files, *inbound.files)[:MOST_FILES],
        citation="\n>\n".join(filter(None, (inbound.citation, citation))),
    )


def report_problems(tx: Transaction, preparing: Preparing, message: Message, asker: Asker) -> None:
    """A chat is not interrupted about a message that woke nobody. Agents read of it, should it come up."""
    room, inbound = tx.store.rooms[message.room_id], preparing.inbound
    text = texts.NOT_FETCHED(tx.language(room), problems=", ".join(preparing.problems))
    if message.ignored is None or inbound.in_private or inbound.mentions_bot:
        say(tx, Request(message.id, room, asker), text)
    else:
        store_message(tx, room, "system", GATEWAY, text, request_id=message.id)


@contextmanager
def noting_faults(tx: Transaction, ready: Preparing) -> Iterator[None]:
    """A fault undoes the whole transaction. If the next try met it again, the chat would be stuck."""
    try:
        yield
    except Exception as error:
        import duckdb  # Only the ledger's process has it loaded.

        if isinstance(error, OSError | duckdb.OperationalError | duckdb.FatalException):
            raise  # The message is not to blame.
        log.exception("Message %s could not be routed", ready.id)
        tx.gateway.unroutable.add(ready.id)
        raise Unavailable("A message could not be routed.") from None


def give_up_on(tx: Transaction, ready: Preparing, asker: Asker) -> int:
    """Its words are kept, and its sender is told."""
    room, inbound = rooms.room_of_chat(tx, ready.chat), ready.inbound
    request = store_request(
        tx, room, asker, inbound.content, heard=False, files=inbound.files, ignored="fault"
    )
    notify(tx, request, texts.NOT_ROUTED)
    return request.id


def cancel_waiting(tx: Transaction, preparing: Preparing, agents: Iterable[str]) -> None:
    inbound = replace(preparing.inbound, cancelled_for=(*preparing.inbound.cancelled_for, *agents))
    tx.store.preparing.change(preparing, inbound=inbound)


def drop_waiting(tx: Transaction, preparing: Preparing, reason: str) -> None:
    """It reaches no transcript, so the reason is recorded."""
    tx.store.preparing.remove(preparing.id)
    tx.store.refusals.add(Refusal(preparing.id, preparing.chat, preparing.inbound.sender.id, reason, tx.now))


def waiting_in(tx: Transaction, chat: Chat) -> list[Preparing]:
    room_id = room_id_of(chat)
    return [waiting for waiting in tx.store.preparing if waiting.room_id == room_id]


def _with_spoken_mention(tx: Transaction, inbound: Inbound) -> Inbound:
    """Nobody can say `@`, so a leading name counts, as it does after the bot's mention."""
    return replace(
        inbound, text=with_implied_mention(replace(inbound, mentions_bot=True), tx.store.roster).text
    )


def _joins_unseen_topic(tx: Transaction, inbound: Inbound, chat: Chat) -> bool:
    is_reply = chat.topic_root not in (None, inbound.id)
    return is_reply and not (tx.store.rooms.get(room_id_of(chat)) or waiting_in(tx, chat))


def _citing(inbound: Inbound, message: Message) -> Inbound:
    text = message.content or ", ".join(file.name for file in message.files)
    citation = block_quote([Cited(message.sender, text)], _REMINDER_CHARACTERS)
    return replace(inbound, citation=citation, files=(*inbound.files, *message.files))
