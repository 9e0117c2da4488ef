"""Reads iLink's messages."""

from agw_actors.channels.weixin.api import Fields
from agw_actors.channels.weixin.files import Files
from agw_actors.domain.citations import Cited, block_quote
from agw_actors.domain.messages import Chat, Inbound, Person, storable

_FROM_A_PERSON = 1
_LONGEST_CITATION = 10_000


def read_message(message: Fields, channel: str, files: Files) -> Inbound | None:
    """None for the bot's own, and for a group's, where a bot cannot answer."""
    if message.get("message_type") != _FROM_A_PERSON or message.get("group_id"):
        return None
    message_id, person_id = str(message["message_id"]), str(message["from_user_id"])
    items: list[Fields] = message.get("item_list") or []
    quote: Fields = next((item["ref_msg"] for item in items if item.get("ref_msg")), {})
    quoted = quote.get("message_item") or {}
    remotes = [files.remote_in(item, message_id) for item in (*items, quoted)]
    cited = _words_of(quoted) or storable(quote.get("title") or "")
    return Inbound(
        id=message_id,
        where=Chat(channel, person_id, is_group=False),
        sender=Person(person_id, Person(person_id.partition("@")[0], "").label),  # A bot is told no names.
        text="\n".join(filter(None, map(_words_of, items))),
        written_at=message["create_time_ms"] / 1000 if message.get("create_time_ms") else None,
        mentions_bot=any("voice_item" in item for item in items),  # Nobody can say `@`, so a name will do.
        quoted_id=str(quote.get("svr_id") or quoted.get("msg_id") or "") or None,
        citation=block_quote([Cited("quote", cited)], _LONGEST_CITATION) if cited else "",
        remote_files=tuple(filter(None, remotes)),
        has_attachments=not all(
            _words_of(item) or remote for item, remote in zip(items, remotes, strict=False)
        ),
    )


def _words_of(item: Fields) -> str:
    """WeChat transcribes a voice note itself."""
    return storable((item.get("text_item") or item.get("voice_item") or {}).get("text") or "").strip()
