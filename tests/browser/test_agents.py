import pytest
from playwright.sync_api import expect

from tests.gateway import eventually


@pytest.fixture
def needs_key(gateway, model):
    model.api_key = "sk-right"
    yield
    model.api_key = ""
    gateway.http.delete("/api/agents/editor")
    gateway.api("PUT", "/api/agents/coder", is_master=True)


def test_an_agent_is_created_repaired_disabled_and_deleted(tab, gateway, model, needs_key):
    tab.expect_errors("status of 422")
    tab.open("/agents")
    tab.link("Add agent").click()
    tab.link("OpenAI-compatible").click()
    expect(tab.field("Model")).to_be_visible()
    expect(tab.field("Command")).to_have_count(0)
    tab.field("Name").fill("two words")
    tab.field("Address").fill(model.url)
    tab.field("API key").fill("sk-wrong")
    tab.button("Add agent").click()
    expect(tab.alert).to_contain_text("no spaces")
    tab.field("Name").fill("editor")
    tab.button("Add agent").click()

    tab.button("Test connection").click()
    expect(tab.alert).to_contain_text("401")
    tab.open("/dashboard")
    problem = tab.section("Needs attention").get_by_role("listitem").filter(has_text="editor is offline")
    problem.get_by_role("link", name="Check settings").click()
    expect(tab.field("API key")).to_have_value("")
    tab.field("API key").press_sequentially("sk-right")
    tab.button("Save").click()
    expect(tab.button("Say hello")).to_be_visible()

    tab.page.get_by_text("More settings").click()
    tab.field("Aliases").fill("ed，编辑")
    tab.button("Save").click()
    eventually(lambda: gateway.api("GET", "/api/agents/editor/config")["aliases"] == ["ed", "编辑"])
    assert "sk-right" in (gateway.home / "secrets.json").read_text()

    tab.button("Make master").click()
    eventually(lambda: not gateway.api("GET", "/api/agents/coder/config")["is_master"])
    tab.confirm("Disable")
    expect(tab.button("Enable")).to_be_visible()

    tab.button("Delete agent").click()
    tab.page.keyboard.press("Enter")  # The focus is on the way back.
    expect(tab.button("Delete agent")).to_be_focused()
    tab.confirm("Delete agent")
    expect(tab.page.get_by_role("row")).to_contain_text(["Name", "coder", "writer"])
    assert len(gateway.api("GET", "/api/agents")) == 2
