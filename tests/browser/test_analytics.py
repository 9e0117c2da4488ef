"""Analytics and schedules."""

import uuid

import pytest
from playwright.sync_api import expect

from tests.simulators.model import MODEL


@pytest.fixture
def priced(gateway, model):
    """An agent each of whose turns has 15 tokens and costs $0.02."""
    name = f"priced{uuid.uuid4().hex[:6]}"
    gateway.add_agent(name, "openai", endpoint=model.url, model=MODEL, input_price=1_000, output_price=2_000)
    yield name
    gateway.api("DELETE", f"/api/agents/{name}")


def row_of(tab, text):
    return tab.page.get_by_role("row").filter(has_text=text)


def test_an_agents_cost_is_charted_and_its_cap_can_be_raised(tab, gateway, room, priced):
    gateway.api("PUT", f"/api/agents/{priced}", day_cost=0.04)
    gateway.ask("@writer hello", room)
    for _ in range(3):
        gateway.ask(f"@{priced} hello", room)

    tab.open("/analytics")
    expect(row_of(tab, "writer").get_by_role("cell").last).to_have_text("unknown")
    expect(row_of(tab, priced).get_by_role("cell").last).to_have_text("$0.04")
    tab.button(priced).click()
    expect(row_of(tab, "writer")).to_have_count(0)
    expect(tab.page.get_by_role("definition").filter(has_text="$0.04")).to_be_visible()
    expect(tab.page.get_by_role("img", name="Cost, by day").locator("path")).not_to_have_attribute("d", "")
    tab.check_accessibility()

    tab.link("Budgets").click()
    expect(row_of(tab, priced)).to_contain_text("1 waiting")
    tab.check_accessibility()
    row_of(tab, priced).get_by_role("button", name="Raise").click()
    tab.field("New cap, in US dollars").fill("1")
    tab.page.keyboard.press("Enter")
    expect(row_of(tab, priced)).to_contain_text("$0.06 / $1.00")


def test_a_search_leads_to_a_trace_and_a_timeline(tab, gateway, room):
    word = uuid.uuid4().hex
    gateway.ask(f"<b>销售报表</b> ({word}) [[say - (at)writer draft it]]", room)

    tab.open("/analytics/search")
    tab.field("Search messages").fill(f"报表 ({word.upper()}")
    results = tab.page.get_by_role("list", name="Messages").get_by_role("link")
    expect(results.last.locator("mark")).to_have_text(["报表", f"({word}"])
    expect(results.last).to_contain_text("<b>销售报表</b>")
    results.last.click()
    expect(tab.page.get_by_text("It went to the master.")).to_be_visible()
    expect(tab.page.get_by_text("writer card #1 · completed").first).to_be_visible()
    tab.check_accessibility()

    tab.section("Request").get_by_role("link", name="Timeline").click()
    expect(tab.page.get_by_role("img", name="Critical path").nth(2)).to_be_attached()
    tab.check_accessibility()


def test_a_room_is_downloaded_and_a_deleted_task_restored_or_erased(tab, gateway, room):
    gateway.ask("@writer =1+1", room)
    tab.open("/analytics/archive")
    tab.field("Room").select_option(room)
    with tab.page.expect_download() as download:
        tab.button("Download").click()
    assert download.value.suggested_filename == "messages.csv"
    assert ",admin,'@writer =1+1," in download.value.path().read_text()

    name = gateway.api("PUT", f"/api/tasks/{room}", name=uuid.uuid4().hex)["name"]
    gateway.api("DELETE", f"/api/tasks/{room}")
    row_of(tab, name).get_by_role("button", name="Restore").click()
    expect(row_of(tab, name)).to_have_count(0)
    gateway.api("DELETE", f"/api/tasks/{room}")
    row_of(tab, name).get_by_role("button", name="Erase").click()
    tab.dialog.get_by_role("button", name="Erase").click()
    expect(row_of(tab, name)).to_have_count(0)
    assert gateway.http.post(f"/api/tasks/{room}/restore").status_code == 404


def test_a_schedule_is_made_run_paused_and_removed(tab, gateway, room):
    tab.open("/schedules")
    tab.button("New schedule").click()
    tab.dialog.get_by_label("Message").fill(text := f"@writer {uuid.uuid4().hex}")
    tab.field("When").fill("2099-01-31 18:00")
    tab.field("Room").select_option(room)
    tab.field("Time zone").fill("Asia/Shanghai")
    expect(tab.dialog.locator("time")).to_have_attribute("datetime", "2099-01-31T10:00:00Z")
    tab.check_accessibility()
    tab.button("Save").click()

    row = row_of(tab, text)
    expect(row).to_contain_text("18:00 GMT+8")
    row.get_by_role("button", name="Runs").click()
    tab.button("Run now").click()
    expect(tab.dialog.get_by_role("link", name="Delivered")).to_be_visible()
    assert [message["sender"] for message in gateway.messages(room)] == ["admin", "writer"]
    tab.page.keyboard.press("Escape")

    row.get_by_role("switch").click()
    expect(row).to_contain_text("Paused")
    tab.check_accessibility()
    row.get_by_role("button", name="Remove").click()
    tab.dialog.get_by_role("button", name="Remove").click()
    expect(row).to_have_count(0)
