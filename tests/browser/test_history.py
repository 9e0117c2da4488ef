import pytest
from playwright.sync_api import expect


@pytest.fixture
def room(room, gateway):
    """It has more than a page of messages: 30 requests, each with its answer."""
    for number in range(30):
        gateway.ask(f"request {number}.", room)
    return room


def test_older_messages_load_above_what_is_being_read(tab):
    oldest_shown = tab.said_by("admin").filter(has_text="request 5.")
    expect(tab.said_by("admin")).to_have_count(25)
    tab.button("Load older messages").scroll_into_view_if_needed()
    place = oldest_shown.bounding_box()

    tab.button("Load older messages").click()

    expect(tab.said_by("admin")).to_contain_text([f"request {number}." for number in range(30)])
    expect(tab.button("Load older messages")).to_have_count(0)
    assert oldest_shown.bounding_box() == pytest.approx(place, abs=1)


def test_new_text_is_followed_unless_the_reader_has_scrolled_back(tab, gateway, room):
    gateway.ask("followed", room)
    expect(tab.said_by("coder").filter(has_text="followed")).to_be_in_viewport()

    being_read = tab.said_by("admin").filter(has_text="request 10.")
    being_read.scroll_into_view_if_needed()
    expect(tab.button("Jump to the newest")).to_be_visible()
    place = being_read.bounding_box()
    gateway.ask("unseen", room)
    newest = tab.said_by("coder").filter(has_text="unseen")
    expect(newest).to_be_attached()
    assert being_read.bounding_box() == place

    tab.button("Jump to the newest").click()
    expect(newest).to_be_in_viewport()
