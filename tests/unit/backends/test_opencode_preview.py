"""Captures of OpenCode's event stream, replayed as a re-attaching client would meet them."""

from pathlib import Path

import pytest

from agw_actors.backends.opencode import outcome, wire
from agw_actors.backends.opencode.preview import Preview
from agw_actors.domain.stream import Text, Tool

CAPTURES = Path(__file__).parents[2] / "fixtures/opencode"


def stored_after(events, session_id):
    """The messages that OpenCode holds once these events have happened. Deltas are not stored."""
    events = [event for event in events if event.session_id == session_id]
    infos = {event.info.id: event.info for event in events if isinstance(event, wire.MessageChanged)}
    parts = {event.part.id: event.part for event in events if isinstance(event, wire.PartChanged)}
    return [
        wire.Message(info, [part for part in parts.values() if part.message_id == info.id])
        for info in infos.values()
    ]


@pytest.mark.parametrize("capture", ["reasoning", "subagent"])
def test_nothing_is_lost_or_doubled_wherever_a_client_joins(capture):
    lines = (CAPTURES / f"{capture}.jsonl").read_bytes().splitlines()
    events = [event for line in lines if (event := wire.parse_event(line))]
    prompt = next(event for event in events if isinstance(event, wire.MessageChanged))
    answer = outcome.conclude(stored_after(events, prompt.session_id), []).text
    assert answer

    for subscribed in range(len(events)):
        for fetched in range(subscribed, len(events)):
            preview = Preview(prompt.session_id, prompt.info.id)
            shown = preview.catch_up(stored_after(events[:fetched], prompt.session_id))
            shown += preview.hear(events[subscribed:])
            assert "".join(event.delta for event in shown if isinstance(event, Text)) == answer
            tool_states = [event.state for event in shown if isinstance(event, Tool)]
            assert tool_states in ([], ["completed"], ["running", "completed"])
