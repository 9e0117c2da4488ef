"""What a turn tells its backend about the room."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from agw_actors.domain.messages import Message
from agw_actors.domain.stream import File

BYSTANDER = "who may not give you work"
_EARLIER = "[Earlier in this room]"
FOR_YOU = "[Message for you]"
_LEFT_OUT = "[...]"
_INTERRUPTED = (
    "[Your last attempt at the message below was interrupted. "
    "Check what is done already before you do anything again.]"
)
_CORRECTED = (
    "[The message for you corrects this work of yours. If you had begun it, you were stopped. "
    "Check what is done already, and finish it as corrected.]"
)


class Utterance(Struct, frozen=True):
    role: Literal["user", "assistant"]
    text: str


class Prompt(Struct, frozen=True, kw_only=True):
    """All that a backend is given for one turn."""

    briefing: str
    briefed: bool = False  # The session has had this very briefing already.
    history: tuple[Utterance, ...] = ()  # Only for a backend that keeps no sessions.
    text: str
    files: tuple[File, ...] = ()  # Only those that the backend declares it takes.

    @property
    def text_with_briefing(self) -> str:
        """For a backend that has no place for a system prompt."""
        return self.text if self.briefed else f"{self.briefing}\n\n{self.text}"


def within_budget(messages: Sequence[Message], characters: int) -> list[Message]:
    """The newest messages that fit. The oldest of them may lose its end."""
    kept = []
    for message in reversed(messages):
        if len(message.content) >= characters:
            kept.append(replace(message, content=f"{message.content[:characters]} {_LEFT_OUT}"))
            break
        kept.append(message)
        characters -= len(message.content)
    return kept[::-1]


def prompt_text(unseen: Sequence[Message], asked: str, *, interrupted: bool, preface: str = "") -> str:
    """Never starts with somebody's own words, which a backend might take for a slash command."""
    parts = [_INTERRUPTED] * interrupted
    if unseen:
        parts += [_EARLIER, *map(spoken, unseen)]
    if preface:
        parts.append(preface)
    if parts:
        parts.append(FOR_YOU)
    return "\n".join([*parts, asked])


def under_correction(asked: str) -> str:
    """It is told again, since the backend may have been stopped before it had it."""
    return f"{_CORRECTED}\n{asked}"


def is_own(message: Message, agent: str) -> bool:
    return message.role == "agent" and message.sender == agent


def as_heard_by(agent: str, messages: Sequence[Message], since_id: int) -> list[Message]:
    """In the order of the agent's own session: each of its answers right after what it answered."""

    def place(message: Message) -> tuple[int, int]:
        return (message.answers_id or 0, 1) if is_own(message, agent) else (message.id, 0)

    return sorted((message for message in messages if place(message)[0] > since_id), key=place)


def split_history(agent: str, messages: Sequence[Message]) -> tuple[tuple[Utterance, ...], list[Message]]:
    """The exchanges up to the agent's last answer, and what was said since."""
    history: list[Utterance] = []
    since: list[Message] = []
    for own, group in groupby(messages, lambda message: is_own(message, agent)):
        run = list(group)
        if own:
            # Some models insist that roles alternate, and that the user speaks first.
            history.append(Utterance("user", "\n".join(map(spoken, since)) or _LEFT_OUT))
            history.append(Utterance("assistant", "\n\n".join(message.content for message in run)))
        since = [] if own else run
    return tuple(history), since


def spoken(message: Message) -> str:
    attached = "".join(f"\n[Attached: {file.name}]" for file in message.files)
    changed = ", ".join(file.path for file in message.changes.files) if message.changes else ""
    return f"[{message.sender}] {message.content}{attached}" + f"\n[Changed: {changed}]" * bool(changed)
