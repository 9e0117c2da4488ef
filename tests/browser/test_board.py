import re

import pytest
from playwright.sync_api import expect

from tests.browser.test_markdown import HOSTILE


@pytest.fixture
def add_card(gateway, room):
    def add_card(brief, **fields):
        gateway.api("POST", f"/api/tasks/{room}/cards", agent="writer", brief=brief, **fields)

    return add_card


def test_a_card_is_cancelled_with_its_dependant_and_retried(tab, model, add_card):
    tab.expect_errors("status of 409")
    add_card("draft it [[hold]]")
    add_card("polish it", depends_on=[1])
    expect(tab.cards("Waiting")).to_contain_text(["after #1"])
    model.wait_until_held()

    tab.cards("Running").click()
    tab.button("Cancel card").click()
    tab.button("Keep it").click()
    expect(tab.open_card).to_contain_text("Running")
    tab.button("Cancel card").click()
    tab.button("Yes, cancel it").click()
    expect(tab.cards("Cancelled")).to_contain_text(["draft it", "polish it"])
    tab.button("Close").click()

    tab.cards("Cancelled").last.click()
    tab.button("Retry").click()
    expect(tab.alert).to_have_text("Card #2 would wait for #1, which is cancelled.")

    tab.button("#1").click()
    tab.button("Retry").click()
    expect(tab.cards("Running")).to_contain_text(["draft it"])
    expect(tab.preview_of("writer")).to_contain_text("ech")
    model.release()
    expect(tab.open_card.get_by_role("region", name="Result")).to_contain_text("echo")


def test_a_card_is_reassigned_by_keys(tab, add_card):
    add_card("draft it")

    tab.cards("Completed").press("Enter")
    tab.button("Reassign").press("Enter")
    expect(tab.button("Back")).to_be_focused()
    tab.page.keyboard.press("Tab")
    tab.page.keyboard.press("Enter")
    expect(tab.open_card).to_contain_text("replaced by")
    tab.page.keyboard.press("Escape")

    expect(tab.cards("Cancelled")).to_be_focused()
    expect(tab.cards("Completed")).to_contain_text("coder")
    expect(tab.cards("Completed")).to_contain_text("replaces #1")


def test_a_paused_task_starts_no_card_until_it_is_resumed(tab, model, add_card):
    add_card("draft it [[hold]]")
    add_card("polish it", depends_on=[1])
    model.wait_until_held()

    tab.button("Pause").click()
    expect(tab.current_room).to_contain_text("paused")
    model.release()
    expect(tab.cards("Completed")).to_contain_text(["draft it"])
    expect(tab.cards("Waiting")).to_contain_text(["polish it"])

    tab.button("Resume").click()
    expect(tab.cards("Completed")).to_have_count(2)


def test_a_long_brief_opens_whole(tab, add_card):
    add_card("word " * 300 + "the end")

    expect(tab.cards("Completed")).not_to_contain_text("the end")
    tab.cards("Completed").click()

    expect(tab.open_card.get_by_role("region", name="Brief")).to_contain_text("the end")


def test_scripts_in_a_brief_and_its_result_stay_inert(tab, gateway, add_card):
    add_card(f"[[say\n{HOSTILE.format(url=gateway.url)}\n]]")

    tab.cards("Completed").click()

    for title in ("Brief", "Result"):
        passage = tab.open_card.get_by_role("region", name=title)
        expect(passage).to_contain_text("<script>window.ran = true</script>")
        expect(passage.get_by_role("link")).to_have_text(["chart"])
        passage.get_by_text("click").click()
    expect(tab.board.locator("script, img, iframe")).to_have_count(0)
    assert tab.page.evaluate("window.ran") is None


def test_a_folded_board_keeps_its_progress_in_sight_and_survives_a_reload(tab, add_card):
    add_card("draft it")
    expect(tab.cards("Completed")).to_be_visible()

    tab.button("Board").click()
    tab.page.reload()

    expect(tab.board).to_contain_text("1 of 1 completed")
    expect(tab.cards("Completed")).to_be_hidden()


def test_on_a_phone_a_full_board_leaves_room_for_the_chat(tab, add_card):
    tab.page.set_viewport_size({"width": 375, "height": 700})
    add_card("draft it [[hold]]")
    for _ in range(10):
        add_card("polish it", depends_on=[1])

    expect(tab.cards("Waiting")).to_have_count(10)
    expect(tab.cards("Running")).to_be_visible()
    expect(tab.composer).to_be_in_viewport(ratio=1)
    assert tab.transcript.bounding_box()["height"] > 200
    tab.button("Pause").click()
    expect(tab.button("Resume")).to_be_in_viewport(ratio=1)


def test_the_height_is_dragged_kept_for_each_task_and_clamped_to_the_window(tab, gateway, room, add_card):
    def height():
        return tab.board.bounding_box()["height"]

    add_card("draft it")
    expect(tab.cards("Completed")).to_be_visible()
    fitted, handle = height(), tab.page.get_by_role("separator", name="Board height")

    handle.hover()
    tab.page.mouse.down()
    tab.page.mouse.move(600, tab.board.bounding_box()["y"] + 376)
    tab.page.mouse.up()
    handle.press("ArrowDown")
    tab.page.reload()
    expect(tab.board).to_have_css("height", "400px")

    other = gateway.new_room()
    gateway.api("POST", f"/api/tasks/{other}/cards", agent="writer", brief="draft it")
    tab.open(f"/rooms/{other}")
    expect(tab.board).to_have_css("height", re.compile(rf"^{int(fitted)}"))

    tab.open(f"/rooms/{room}")
    tab.page.set_viewport_size({"width": 1280, "height": 450})
    expect(tab.board).to_have_css("height", "210px")
    expect(tab.composer).to_be_in_viewport(ratio=1)


def test_the_graph_puts_each_card_after_those_that_it_waits_for(tab, add_card):
    add_card("draft it [[hold]]")
    add_card("check the facts", depends_on=[1])
    add_card("draw the figures", depends_on=[1])
    add_card("print it", depends_on=[1, 2, 3])

    tab.button("Dependency graph").click()

    cards = tab.cards("Dependency graph")
    expect(cards).to_contain_text(["Running", "Waiting", "Waiting", "Waiting"])
    first, second, third, last = (card.bounding_box() for card in cards.all())
    assert first["x"] < second["x"] == third["x"] < last["x"]
    assert abs(second["y"] - third["y"]) > second["height"]
    expect(tab.board.locator("path[marker-end]")).to_have_count(4)  # That #4 waits for #1 is implied.
    tab.check_accessibility()


def test_a_card_is_added_and_edited_and_has_its_own_url(tab, gateway, room, add_card):
    add_card("draft it [[hold]]")
    expect(tab.cards("Running")).to_be_visible()

    tab.button("New card").click()
    expect(tab.dialog.get_by_role("textbox")).to_be_focused()
    tab.dialog.get_by_role("textbox").fill("word " * 300 + "the end")
    tab.dialog.get_by_role("checkbox", name="#1").check()
    tab.check_accessibility()
    tab.button("Add card").click()
    tab.cards("Waiting").click()
    tab.page.reload()
    tab.button("Edit").click()
    tab.dialog.get_by_role("combobox").select_option("coder")
    tab.button("Save").click()

    expect(tab.dialog.get_by_role("heading", level=2)).to_have_text("#2 coder")
    card = gateway.api("GET", f"/api/tasks/{room}/board")[1]
    assert (card["brief"], card["depends_on"]) == ("word " * 300 + "the end", [1])
    gateway.ask("/cancelAll", room)  # Or its review, which repeats the cue, would hold the master.
