"""Fetching what events leave out: names, and the messages that people quote or forward."""

from collections import defaultdict
from collections.abc import Iterator
from typing import TYPE_CHECKING

from agw_actors.channels.feishu.content import FORWARD, Content, Mentions, read_content
from agw_actors.channels.feishu.replies import Message
from agw_actors.channels.protocol import SendError
from agw_actors.domain.citations import Cited
from agw_actors.domain.messages import Person

if TYPE_CHECKING:
    from agw_actors.channels.feishu.api import Api

_DEEPEST_FORWARD = 5


async def sender_name(api: "Api", message_id: str) -> str:
    messages = await api.message(message_id)
    return next((m.sender.sender_name or "" for m in messages if m.message_id == message_id), "")


async def read(api: "Api", message_id: str) -> list[Cited]:
    """The message, or if it is a forward, those that it holds."""
    messages = await api.message(message_id)
    asked = next((message for message in messages if message.message_id == message_id), None)
    if asked is None or asked.deleted:
        raise SendError("it has been recalled or deleted")
    if asked.msg_type != FORWARD:
        content = _content(asked)
        return [Cited(_name(asked, {}), _words(asked, content), content.files)]
    held = defaultdict(list)
    for message in messages:
        held[message.upper_message_id].append(message)
    names = {mention.id: mention.name or "" for message in messages for mention in message.mentions or []}

    def within(forward_id: str, depth: int) -> Iterator[Cited]:
        for message in held.pop(forward_id, []):
            # Feishu serves no file of a forwarded message, so only its name is told.
            yield Cited(_name(message, names), _words(message, _content(message)), depth=depth)
            yield from within(message.message_id, depth + 1) if depth < _DEEPEST_FORWARD else ()

    return list(within(message_id, 0))


def _content(message: Message) -> Content:
    mentioned = [(each.key, Person(each.id, each.name or "")) for each in message.mentions or []]
    try:
        return read_content(
            message.message_id, message.msg_type, message.body.content, Mentions(mentioned, "-")
        )
    except (ValueError, LookupError, TypeError, AttributeError):  # One odd message must not cost the others.
        return Content(is_unreadable=True)


def _words(message: Message, content: Content) -> str:
    return (
        content.text or f"({', '.join(file.name or file.kind for file in content.files) or message.msg_type})"
    )


def _name(message: Message, names: dict[str, str]) -> str:
    return Person(message.sender.id, message.sender.sender_name or names.get(message.sender.id, "")).label
