import pytest
from playwright.sync_api import expect

from tests.gateway import Gateway

# A card may leave a column sooner than a test can look, so the page notes each one that it is shown in.
NOTE_COLUMNS = """board => {
    window.columns = {};
    new MutationObserver(() => {
        for (const tile of board.querySelectorAll("li > button"))
            (columns[tile.id] ??= new Set()).add(tile.closest("ul").ariaLabel);
    }).observe(board, {childList: true, subtree: true});
}"""


@pytest.fixture(scope="module")
def gateway(tmp_path_factory):
    with Gateway(tmp_path_factory.mktemp("demo") / "home", "--no-dashboard", "--demo") as gateway:
        yield gateway


def test_the_board_follows_the_trip_through_its_revision_to_the_summary(visitor, gateway):
    tab = visitor
    tab.page.goto("/")
    tab.log_in()

    tab.say("/createtask Company trip")
    expect(tab.page.get_by_role("heading", name="Company trip")).to_be_visible()
    expect(tab.current_room).to_contain_text("idle")
    tab.board.evaluate(NOTE_COLUMNS)
    tab.say("Plan it")

    approval = tab.said_by("AGW").filter(has_text="rm quotes/*.md")
    expect(approval).to_contain_text("files.many")
    expect(tab.current_room).to_contain_text("needs you")
    tab.check_accessibility()
    tab.button("Approve").click()
    expect(tab.button("Approve")).to_have_count(0)

    expect(tab.said_by("planner").last).to_contain_text("The trip is planned")
    expect(tab.cards("Completed")).to_contain_text(["find trains", "replaces #2", "replaces #3"])
    expect(tab.cards("Cancelled")).to_contain_text(["replaced by #4", "replaced by #5"])
    expect(tab.current_room).to_contain_text("done")
    budget_went_through = tab.page.evaluate("[...columns['card-3']]")
    assert budget_went_through == ["Waiting", "Running", "Completed", "Cancelled"]

    quotes, changes = (
        gateway.home.with_name("home-workspaces") / "hotel/quotes",
        tab.section("Changed files").last,
    )
    changes.get_by_role("button", name="Show diffs").click()
    expect(changes).to_contain_text("-Six twin rooms by the lake")
    assert [path.name for path in quotes.iterdir()] == ["old-town.md"]
    tab.check_accessibility()
    tab.confirm("Undo")
    expect(tab.said_by("AGW").last).to_contain_text("admin undid hotel's changes")
    assert [path.name for path in quotes.iterdir()] == ["lake.md"]

    tab.cards("Completed").last.click()
    expect(tab.open_card.locator("strong")).to_have_text("¥12,000")

    tab.open("/settings/audit")
    expect(tab.page.get_by_role("row").filter(has_text="approved")).to_contain_text("rm quotes/*.md")
    tab.check_accessibility()
    gateway.api("PUT", "/api/agents/hotel", policy="trusted")
    tab.open("/dashboard")
    expect(tab.section("Needs attention")).to_contain_text("hotel can act without Guardian's review")


def test_with_no_agents_the_page_leads_to_the_first_answer(visitor, gateway, model):
    for agent in gateway.api("GET", "/api/agents"):
        gateway.api("DELETE", f"/api/agents/{agent['name']}")
    tab = visitor
    tab.page.goto("/")
    tab.log_in()

    tab.link("Add your first agent").click()
    tab.link("OpenAI-compatible").click()
    tab.field("Name").fill("小助手")
    tab.field("Address").fill(model.url)
    tab.button("Add agent").click()
    expect(tab.title).to_have_text("小助手")
    tab.button("Say hello").click()

    expect(tab.said_by("小助手")).to_contain_text("What can you do for us?")
    assert gateway.api("GET", "/api/agents/小助手/config")["is_master"]
