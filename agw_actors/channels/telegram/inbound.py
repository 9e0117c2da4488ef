"""Reads Telegram's updates as people's messages, and as the other things that happen in a chat."""

import re
from collections.abc import Iterator, Sequence

from agw_actors.channels.telegram import wire
from agw_actors.channels.telegram.content import Text, files_of, is_unreadable, shared_in
from agw_actors.channels.telegram.ids import message_key
from agw_actors.domain.citations import Cited, block_quote
from agw_actors.domain.happenings import Click, Joined, Left, PeopleLeft
from agw_actors.domain.messages import Chat, Inbound, Person, RemoteFile, storable

_LONGEST_CITATION = 10_000
_START = re.compile(r"/start(?:\s+(\S+))?")


class UpdateReader:
    def __init__(self, channel: str, bot: wire.User) -> None:
        self._channel = channel
        self._bot = bot

    def message(self, album: Sequence[wire.Message], clock_lead: float) -> Inbound | None:
        """Telegram sends an album as one message for each picture. None for what does not concern AGW."""
        first = album[0]
        text = Text(album, self._bot.username)
        sender = _writer_of(first)
        if sender is None or text.is_for_another_bot or first.is_automatic_forward:
            return None
        files = [file for each in album for file in files_of(each, self._key(each))]
        cited = [Cited(*shared)] if (shared := shared_in(first)) else []
        if not (text.markdown or text.mentions_bot or files or cited or is_unreadable(first)):
            return None
        # A forward's words are no orders, whether written or spoken.
        is_own = first.forward_origin is None
        if first.forward_origin:
            cited.append(Cited(_author_of(first.forward_origin), text.markdown))
            files = [RemoteFile(file.message_id, file.key, file.name, "file") for file in files]
        quoted = first.reply_to_message
        if quoted and quoted.message_id == first.topic_id:  # Each message in a topic replies to its opening.
            quoted = None
        if quoted:
            cited.insert(0, self._cited(quoted))
            files += self._quoted_files(quoted)
        return Inbound(
            id=self._key(first),
            where=self.chat(first.chat, first.topic_id),
            sender=sender,
            text=_with_start_read(text.markdown) if is_own else "",
            written_at=first.date - clock_lead,
            mentions_bot=is_own and text.mentions_bot,
            mentioned_people=tuple(text.people) if is_own else (),
            handles=tuple(text.handles) if is_own and first.chat.is_group else (),
            quoted_id=self._key(quoted) if quoted else None,
            citation=storable(block_quote(cited, _LONGEST_CITATION)),
            remote_files=tuple(files),
            has_attachments=is_unreadable(first),
        )

    def click(self, query: wire.CallbackQuery) -> Click:
        chat = self.chat(query.message.chat, query.message.topic_id)
        return Click(query.id, chat, _person(query.sender), storable(query.data))

    def membership(self, change: wire.MemberChange) -> Joined | Left | PeopleLeft | None:
        now = change.new_chat_member
        if (
            change.chat.type not in ("group", "supergroup")
            or now.is_present == change.old_chat_member.is_present
        ):
            return None
        if now.user.id != self._bot.id:
            left = PeopleLeft(self.chat(change.chat), (str(now.user.id),), change.date)
            return None if now.is_present else left
        if not now.is_present:
            return Left(self.chat(change.chat), change.date)
        hears_all = self._bot.can_read_all_group_messages or now.status == "administrator"
        return Joined(self.chat(change.chat), change.date, storable(change.chat.title), not hears_all)

    def chat(self, chat: wire.Chat, topic_id: int | None = None) -> Chat:
        return Chat(self._channel, str(chat.id), chat.is_group, str(topic_id) if topic_id else None)

    def _key(self, message: wire.Message) -> str:
        return message_key(str(self._bot.id), message.chat.id, message.message_id)

    def _cited(self, quoted: wire.Message) -> Cited:
        """For when the transcript does not have it."""
        names = ", ".join(file.name for file in files_of(quoted, ""))
        writer = _writer_of(quoted) or _person(quoted.sender or self._bot)
        return Cited(writer.label, Text([quoted], "").markdown or names)

    def _quoted_files(self, quoted: wire.Message) -> Iterator[RemoteFile]:
        """The transcript has the bot's own, and a voice note's words would pass for the asker's."""
        if _writer_of(quoted):
            yield from (file for file in files_of(quoted, self._key(quoted)) if file.kind != "audio")


def _writer_of(message: wire.Message) -> Person | None:
    """None for a bot."""
    if message.sender_chat:
        return Person(str(message.sender_chat.id), storable(message.sender_chat.title))
    return _person(message.sender) if message.sender and not message.sender.is_bot else None


def _person(user: wire.User) -> Person:
    return Person(str(user.id), " ".join(storable(user.name).split()))


def _author_of(origin: wire.Origin) -> str:
    if chat := origin.chat or origin.sender_chat:
        return chat.title
    return origin.sender_user.name if origin.sender_user else origin.sender_user_name


def _with_start_read(text: str) -> str:
    """Telegram opens each private chat with `/start`, followed by the code from a `?start=` link."""
    if start := _START.fullmatch(text):
        return f"/pair {start[1]}" if start[1] else "/help"
    return text
