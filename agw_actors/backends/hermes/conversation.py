"""What a run is given and what it gives back, with no I/O."""

from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter
from typing import Any

from agw_actors.backends.hermes import wire
from agw_actors.backends.http import excerpt
from agw_actors.backends.inline import image_part
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import End, Usage

_UNANSWERED = "[This turn ended without an answer.]"
_NO_REPLY = "⚠️ No reply: "  # How Hermes explains, in a completed run, that its model failed.


def utterances(messages: Sequence[wire.Message]) -> list[Utterance]:
    spoken = (message for message in messages if message.role in ("user", "assistant") and message.text)
    return [
        Utterance("user" if role == "user" else "assistant", "\n\n".join(message.text for message in group))
        for role, group in groupby(spoken, attrgetter("role"))
    ]


def run_request(stored: wire.Messages, prompt: Prompt) -> dict[str, Any]:
    """A run is recorded in its session, but knows only the history that it is sent."""
    history = utterances(stored.data)
    if history and history[-1].role == "user":  # Or Hermes would join the stopped prompt to this one.
        history.append(Utterance("assistant", _UNANSWERED))
    parts = [{"type": "text", "text": prompt.text}, *map(image_part, prompt.files)]
    return {
        "session_id": stored.session_id,
        "instructions": prompt.briefing,  # They last for one run.
        "conversation_history": [{"role": said.role, "content": said.text} for said in history],
        "input": [{"role": "user", "content": parts if prompt.files else prompt.text}],
    }


def conclude(status: str, result: wire.Result) -> End:
    # Hermes writes 0 when the model reported nothing.
    tokens = result.usage
    usage = Usage(input_tokens=tokens.input_tokens or None, output_tokens=tokens.output_tokens or None)
    if status == "cancelled":
        return End("cancelled", usage=usage)
    if status == "failed":
        return End("failed", error=excerpt(str(result.error or "Hermes gave no reason")), usage=usage)
    text, _, cause = (result.output or "").partition(_NO_REPLY)
    if cause or text.strip() in ("", "(empty)"):
        return End("failed", error=excerpt(cause) or "Hermes' model gave no answer", usage=usage)
    return End("completed", text, usage=usage)
