"""What a turn's messages say about how it ended, with no I/O."""

from collections.abc import Sequence

from agw_actors.backends.opencode import wire
from agw_actors.backends.opencode.wire import Message
from agw_actors.domain.stream import End, Usage

PART_SEPARATOR = "\n\n"


class PlainAnswer:
    """Knows the end of a turn of one step, with no tool, retry or error, from its session's events."""

    def __init__(self, prompt_id: str) -> None:
        self.end: End | None = None
        self._prompt_id = prompt_id
        self._is_plain = True
        self._info: wire.MessageInfo | None = None
        self._parts: dict[str, wire.Part] = {}

    def hear(self, event: wire.Event) -> None:
        match event:
            case wire.MessageChanged(info=info) if info.role == "assistant":
                is_only_step = info.id == (self._info or info).id and info.parent_id == self._prompt_id
                self._is_plain &= is_only_step and not info.error
                self._info = info
            case wire.PartChanged(part=part) if self._info and part.message_id == self._info.id:
                self._parts[part.id] = part
            case wire.Failed() | wire.StatusChanged(status=wire.Status(type="retry")):
                self._is_plain = False
            case wire.StatusChanged(status=wire.Status(type="idle")) if self._is_plain and self._info:
                messages = [Message(self._info, list(self._parts.values()))]
                if self._info.finish == "stop" and is_concluded(messages):
                    self.end = conclude(messages, [])


def is_concluded(messages: Sequence[Message]) -> bool:
    """Whether the last message is one with which OpenCode ends a turn, rather than a step on the way."""
    if not messages or not messages[-1].info.time.completed:
        return False
    last = messages[-1]
    if last.info.error:
        return True
    if last.info.finish == "tool-calls":  # Only a refused tool ends a turn.
        return any(part.state and part.state.status == "error" for part in last.parts)
    return last.info.answers and last.info.finish not in (None, "unknown")


def conclude(messages: Sequence[Message], delegated: Sequence[Message]) -> End:
    """`delegated` is the sub-agents' work, which counts towards the usage alone."""
    text = PART_SEPARATOR.join(text for message in messages if message.info.answers for text in message.texts)
    usage = _usage([*messages, *delegated])
    failure = messages[-1].info.error
    if failure is None:
        return End("completed", text, usage=usage)
    if failure.aborted:
        return End("cancelled", text, usage=usage)
    return End("failed", text, failure.reason, usage)


def sub_agent_sessions(messages: Sequence[Message]) -> set[str]:
    tasks = (part.state for message in messages for part in message.parts if part.tool == "task")
    metadata = (task.metadata for task in tasks if task and task.metadata)
    return {str(about.sub_agent_session) for about in metadata if about.sub_agent_session}


def _usage(messages: Sequence[Message]) -> Usage:
    # OpenCode writes 0 when the model reported nothing, or has no known price.
    tokens = [message.info.tokens for message in messages]
    return Usage(
        input_tokens=int(sum(step.input + step.cache.read + step.cache.write for step in tokens)) or None,
        output_tokens=int(sum(step.output + step.reasoning for step in tokens)) or None,
        cost=sum(message.info.cost for message in messages) or None,
    )
