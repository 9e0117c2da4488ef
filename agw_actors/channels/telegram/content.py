"""Reads what a message holds, as Markdown and files."""

from collections.abc import Iterator, Sequence

from agw_actors.channels.telegram import wire
from agw_actors.domain.messages import RemoteFile, storable

_UTF_16 = ("utf-16-le", "surrogatepass")


class Text:
    """A message's text or an album's captions, and whom they name."""

    def __init__(self, messages: Sequence[wire.Message], bot_name: str) -> None:
        self.mentions_bot = False
        self.is_for_another_bot = False
        self.people: list[str] = []  # Picked from the list of members.
        self.handles: list[str] = []
        self._bot_name = bot_name.lower()
        self.markdown = "\n\n".join(filter(None, map(self._markdown_of, messages)))

    def _markdown_of(self, message: wire.Message) -> str:
        units = (message.text or message.caption).encode(*_UTF_16)
        written, done = [], 0
        for entity in sorted(
            message.entities or message.caption_entities, key=lambda e: (e.offset, -e.length)
        ):
            start, end = 2 * entity.offset, 2 * (entity.offset + entity.length)
            if (
                start >= done
                and (marked := self._written(entity, units[start:end].decode(*_UTF_16))) is not None
            ):
                written += [units[done:start].decode(*_UTF_16), marked]
                done = end
        return storable("".join([*written, units[done:].decode(*_UTF_16)])).strip()

    def _written(self, entity: wire.Entity, text: str) -> str | None:
        """None for what is only a style."""
        match entity.type:
            case "mention" if text[1:].lower() == self._bot_name:
                self.mentions_bot = True
                return ""
            case "mention":
                self.handles.append(text[1:])
                return text
            case "text_mention":
                self.people.append(name := storable(text).removeprefix("@"))
                return f"@{name}"
            case "bot_command" if entity.offset == 0:
                command, _, bot_name = text.partition("@")
                self.mentions_bot |= bot_name.lower() == self._bot_name
                self.is_for_another_bot = bot_name.lower() not in ("", self._bot_name)
                return command
            case "text_link":
                return f"[{text}]({entity.url})"
            case "code":
                return f"`` {text} ``" if "`" in text else f"`{text}`"
            case "pre":
                fence = "~~~~" if "```" in text else "```"
                return f"\n{fence}{entity.language}\n{text}\n{fence}\n"
            case "blockquote" | "expandable_blockquote":
                return "\n" + "".join(f"> {line}\n" for line in text.splitlines())
        return None


def files_of(message: wire.Message, key: str) -> Iterator[RemoteFile]:
    if message.photo:
        yield RemoteFile(key, message.photo[-1].file_id, "image.jpg", "image")
    if message.voice:
        yield RemoteFile(key, message.voice.file_id, "voice.opus", "audio")
    for file, fallback in (
        (message.document, "file"),
        (message.audio, "audio.mp3"),
        (message.video or message.video_note, "video.mp4"),
    ):
        if file:
            yield RemoteFile(key, file.file_id, storable(file.file_name) or fallback, "file")


def shared_in(message: wire.Message) -> tuple[str, str] | None:
    """The kind and the words of a location, contact or poll."""
    match message.location, message.contact, message.poll:
        case {"latitude": latitude, "longitude": longitude}, _, _:
            return "location", f"{latitude}, {longitude}"
        case _, {"first_name": name, "phone_number": number}, _:
            return "contact", f"{name}, {number}"
        case _, _, {"question": question, "options": options}:
            return "poll", f"{question}: {' / '.join(option['text'] for option in options)}"
    return None


def is_unreadable(message: wire.Message) -> bool:
    return any((message.sticker, message.dice, message.story, message.checklist, message.rich_message))
