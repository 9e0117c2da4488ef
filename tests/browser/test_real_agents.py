"""The console, tool steps and questions, with the real OpenCode and nanobot."""

import pytest
from playwright.sync_api import expect

from tests.peers.nanobot import NanobotServer
from tests.peers.opencode import OpenCodeServer

SLOW = 90_000  # A program's first turn.


@pytest.fixture(scope="module")
def builder(gateway, model):
    with OpenCodeServer(model) as server:
        settings = {"endpoint": server.url, "password": server.password, "model": server.model_name}
        gateway.add_agent("builder", "opencode", **settings)
        yield
        gateway.api("DELETE", "/api/agents/builder")


@pytest.fixture
def nano(gateway, model):
    with NanobotServer(model) as server:
        gateway.add_agent("nano", "nanobot", endpoint=server.url, api_key=server.token)
        yield
        gateway.api("DELETE", "/api/agents/nano")


def start_session(tab, agent):
    tab.open(f"/console/{agent}")
    tab.button("New session").click()
    expect(tab.transcript).to_contain_text("Nothing has been said", timeout=SLOW)


def test_tool_steps_are_folded(tab, builder):
    tab.say("@builder [[bash echo hello]]")
    expect(tab.said_by("builder")).to_contain_text("tool said: hello", timeout=SLOW)
    step = tab.said_by("builder").get_by_role("img", name="completed")

    expect(step).to_be_hidden()
    tab.said_by("builder").get_by_text("1 tool step").click()
    expect(step).to_be_visible()


def test_a_question_is_found_from_another_view_and_answered(tab, gateway, room, builder):
    tab.open("/dashboard")
    expect(tab.title).to_have_text("Dashboard")

    gateway.say("@builder [[question Shall I go on?]]", room)

    expect(tab.section("Needs attention")).to_contain_text("Shall I go on?", timeout=SLOW)
    assert tab.page.title().startswith("(1) ")
    tab.link("Answer").click()
    expect(tab.preview_of("builder")).to_contain_text("Waiting for you")
    tab.check_accessibility()
    tab.field("Your answer").fill("only on Friday")
    tab.page.keyboard.press("Enter")
    expect(tab.said_by("builder")).to_contain_text("only on Friday")
    expect(tab.rooms).not_to_contain_text("needs you")


def test_the_console_streams_asks_stops_and_deletes(tab, gateway, builder):
    start_session(tab, "builder")

    tab.say("[[question Which one?]]")
    tab.button("no").wait_for(timeout=SLOW)
    tab.check_accessibility()
    tab.page.reload()
    tab.button("no").click()
    expect(tab.said_by("builder").last).to_contain_text('"no"')

    tab.say("[[hold]] [[say one two six ten]]")
    expect(tab.preview_of("builder")).to_contain_text("one")
    tab.button("Stop").click()
    expect(tab.said_by("builder").last).to_contain_text("Stopped.")

    session = tab.page.url.rpartition("/")[2]
    tab.confirm("Delete session")
    expect(tab.title).to_have_text("Console")
    assert session not in [each["id"] for each in gateway.api("GET", "/api/agents/builder/sessions")]


def test_the_console_shows_a_nanobot_session_and_its_history(tab, nano):
    start_session(tab, "nano")

    tab.say("hello there")
    expect(tab.said_by("nano")).to_contain_text("echo: hello there", timeout=SLOW)
    tab.page.reload()

    expect(tab.transcript.get_by_role("article")).to_contain_text(["hello there", "echo: hello there"])
