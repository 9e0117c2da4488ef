"""`agw chat` shows that an agent is at work, on a terminal alone, and never over an answer."""

import sys

import pytest

from cli.screen import Screen

WIPE = "\r\x1b[K"


def event(kind, agent, **fields):
    return {"type": "agent_event", "data": {"kind": kind, "agent": agent, "turn_id": ord(agent), **fields}}


@pytest.mark.parametrize(
    ("is_terminal", "shown"),
    [(True, f"{WIPE}a is at work...{WIPE}a uses a tool...{WIPE}a: one two\n"), (False, "a: one two\n")],
)
def test_signs_of_life(capsys, monkeypatch, is_terminal, shown):
    monkeypatch.setattr(sys, "stderr", sys.stdout)
    monkeypatch.setattr(sys.stdout, "isatty", lambda: is_terminal)
    screen = Screen()
    for frame in (
        event("started", "a"),
        event("tool", "a"),
        event("text", "a", text="one", offset=0),
        event("started", "b"),
        event("text", "a", text=" two", offset=3),
        event("ended", "a"),
    ):
        screen.show(frame)
    assert capsys.readouterr().out == shown
