"""How a turn ended, read from its last event or from what OpenClaw stored."""

import re
from itertools import takewhile

from agw_actors.backends.http import excerpt
from agw_actors.backends.openclaw import wire
from agw_actors.backends.protocol import Interrupted
from agw_actors.domain.stream import End, Usage

_MEDIA_LINE = re.compile(r"^[ \t]*MEDIA:.*\n?", re.MULTILINE)
_PROMPT_KEY = re.compile(r"[0-9a-f]{32}:user")
_NO_REASON = "OpenClaw gave no reason"


def replies_to(attempt_key: str, history: wire.History) -> list[wire.Message] | None:
    """None if the prompt is not there. They go by position, since a resumed run has another id."""
    for index, message in enumerate(history.messages):
        if message.idempotency_key == f"{attempt_key}:user":
            turn = takewhile(lambda later: not _is_prompt(later), history.messages[index + 1 :])
            return [reply for reply in turn if reply.role == "assistant"]
    return None


def announced(event: wire.Event) -> End | None:
    match event:
        case wire.Chat(state="final"):
            return End("completed", event.message.text)
        case wire.Chat(state="aborted"):
            return End("cancelled", event.message.text)
        case wire.Chat(state="error"):
            return End("failed", error=excerpt(event.error_message) or _NO_REASON)
    return None


def ends_plainly(event: wire.Event) -> bool:
    """Whether it tells that the run is ending with no tool used and no file named."""
    match event:
        case wire.Activity(
            stream="lifecycle",
            data={"terminalReply": {"text": str(text)}, "terminalReceipt": {"successfulToolNames": []}},
        ):
            return not _MEDIA_LINE.search(text)
    return False


def stored(session: wire.Session, replies: list[wire.Message]) -> End:
    last = replies[-1] if replies else wire.Message()
    if session.status in ("failed", "timeout") or last.stop_reason == "error":
        return End("failed", error=excerpt(session.last_run_error or last.error_message) or _NO_REASON)
    if session.status != "done":
        raise Interrupted("OpenClaw dropped the turn before its end")
    return End("completed", _MEDIA_LINE.sub("", last.text).strip())


def usage(replies: list[wire.Message]) -> Usage:
    """OpenClaw writes zero where it does not know."""
    steps = [reply.usage for reply in replies]
    return Usage(
        input_tokens=sum(step.input + step.cache_read + step.cache_write for step in steps) or None,
        output_tokens=sum(step.output for step in steps) or None,
        cost=sum(step.cost.total for step in steps) or None,
    )


def artifact_ids(replies: list[wire.Message]) -> list[str]:
    ids = (block.artifact_id or block.attachment.artifact_id for reply in replies for block in reply.blocks)
    return list(dict.fromkeys(filter(None, ids)))


def awaits_files(replies: list[wire.Message]) -> bool:
    """The lines that name files are replaced by the files only after the run has ended."""
    return any(_MEDIA_LINE.search(reply.text) for reply in replies[-1:])


def _is_prompt(message: wire.Message) -> bool:
    """Of AGW's. OpenClaw adds a user message of its own when it resumes a run."""
    return _PROMPT_KEY.fullmatch(message.idempotency_key) is not None
