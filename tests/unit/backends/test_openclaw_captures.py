"""Captures of OpenClaw's frames, which need no OpenClaw to replay."""

from pathlib import Path

import pytest

from agw_actors.backends.http import decode
from agw_actors.backends.openclaw import outcome, wire
from agw_actors.backends.openclaw.preview import Preview
from agw_actors.backends.protocol import Interrupted
from agw_actors.domain.stream import Alive, Ask, End, Operation, Text, Tool, Usage

CAPTURES = Path(__file__).parents[2] / "fixtures/openclaw"


def frames(capture):
    return [decode(line, wire.Frame) for line in (CAPTURES / f"{capture}.jsonl").read_bytes().splitlines()]


def events(capture):
    return [event for frame in frames(capture) if (event := wire.parse_event(frame))]


def shown(heard):
    preview = Preview()
    return [each for event in heard for each in preview.hear(event) if each != Alive()]


def test_a_command_is_a_tool_step_and_an_ask():
    assert shown(events("tool")) == [
        Tool("call_1", "exec", "running", "echo hi"),
        Ask(
            "b3107533-1620-4e87-a7b9-211d22c236d1",
            "permission",
            "echo hi",
            seconds=1800,
            operations=(Operation("command", "echo hi", folder="/workspace"),),
        ),
        Tool("call_1", "exec", "completed", "echo hi"),
        Text("Do"),
        Text("ne."),
    ]


@pytest.mark.parametrize(
    ("capture", "end"),
    [
        ("tool", End("completed", "Done.")),
        ("aborted", End("cancelled", "w0")),
        (
            "failed",
            End("failed", error="LLM request failed: provider rejected the request schema or tool payload."),
        ),
    ],
)
def test_a_run_ends_once(capture, end):
    assert list(filter(None, map(outcome.announced, events(capture)))) == [end]


def test_no_text_is_lost_or_doubled_wherever_a_client_joins():
    heard = events("rejoined")
    texts = {"".join(text.delta for text in shown(heard[start:])) for start in range(len(heard))}
    assert texts == {"w0 w1 w2 w3 w4 w5 w6 w7 w8 w9"}


def test_the_history_tells_whether_a_prompt_arrived():
    history = decode(bytes(frames("history")[0].payload), wire.History)
    assert history.in_flight_run == wire.Run("k3", "w0 w1 w2 w3")
    assert outcome.replies_to("k3", history) == []
    assert outcome.replies_to("k9", history) is None


def test_a_stored_turn_counts_as_completed_only_if_its_session_is_done():
    replies = [wire.Message("assistant", "half")]
    assert outcome.stored(wire.Session(status="done"), replies) == End("completed", "half")
    assert outcome.stored(wire.Session(status="failed"), replies).outcome == "failed"
    with pytest.raises(Interrupted):
        outcome.stored(wire.Session(status="killed"), replies)


def test_usage_that_was_not_reported_is_unknown():
    assert outcome.usage([wire.Message("assistant", "hello")]) == Usage()


@pytest.mark.parametrize(("capture", "plain"), [("rejoined", True), ("tool", False), ("failed", False)])
def test_only_a_run_with_no_tool_ends_without_a_look_at_the_history(capture, plain):
    assert any(map(outcome.ends_plainly, events(capture))) == plain
