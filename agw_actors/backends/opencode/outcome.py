"""What a turn's stored messages say about how it ended, with no I/O."""

from collections.abc import Sequence

from agw_actors.backends.opencode.wire import Message
from agw_actors.domain.stream import End, Usage

PART_SEPARATOR = "\n\n"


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
