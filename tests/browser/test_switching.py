import pytest
from playwright.sync_api import expect

from tests.browser.tab import Tab


@pytest.mark.parametrize("command", ["switchtask", "resumetask"])
def test_a_command_moves_the_tab_that_sent_it_and_no_other(tab, gateway, room, command):
    name = f"Reached by {command}"
    gateway.api("POST", "/api/tasks", name=name)
    other = Tab(tab.page.context.new_page())
    other.page.goto(tab.page.url)
    expect(other.transcript).to_be_visible()

    tab.say(f"/{command} {name}")

    expect(tab.current_room).to_contain_text(name)
    gateway.say("@writer and after that", room)
    expect(other.said_by("writer")).to_contain_text("and after that")
    expect(other.page).to_have_url(f"{gateway.url}/#/rooms/{room}")


def test_task_names_complete_and_a_whole_name_is_sent_as_it_is(tab, gateway):
    for name in ("Autumn fair", "Autumn fair 2"):
        gateway.api("POST", "/api/tasks", name=name)

    tab.composer.press_sequentially("/swi")
    expect(tab.suggestions).to_contain_text(["/switchtask"])
    tab.composer.press("Tab")
    tab.composer.press_sequentially("aut")
    expect(tab.suggestions).to_have_text(["Autumn fair 2", "Autumn fair"])
    for key in ("ArrowDown", "Enter", "Enter"):
        tab.composer.press(key)

    expect(tab.page.get_by_role("heading", level=1)).to_have_text("Autumn fair")
