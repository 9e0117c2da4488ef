"""What holds for every view."""

import re

import pytest
from playwright.sync_api import expect

VIEWS = [
    "/dashboard",
    "/agents",
    "/agents/coder",
    "/new-agent",
    "/new-agent/opencode",
    "/channels",
    "/new-channel/feishu",
    "/console",
    "/analytics",
    "/analytics/search",
    "/analytics/timeline",
    "/analytics/budgets",
    "/analytics/archive",
    "/schedules",
    "/settings",
    "/settings/access",
    "/settings/limits",
    "/settings/voice",
    "/settings/audit",
]
SPILLS_SIDEWAYS = """() => [document.documentElement, ...document.querySelectorAll("main > div")]
    .some(({scrollWidth, clientWidth}) => scrollWidth > clientWidth)"""


def settle(tab, path):
    tab.open(path)
    expect(tab.title).to_be_visible()
    expect(tab.page.get_by_text(re.compile("Loading…|加载中…"))).to_have_count(0)


@pytest.mark.parametrize("look", ["dark, English, wide", "light, Chinese, on a phone"])
def test_each_view_fits_its_screen_and_axe_finds_nothing_serious(tab, room, look):
    if "phone" in look:
        tab.button("Switch to the light theme").click()
        tab.button("中文").click()
        tab.page.set_viewport_size({"width": 375, "height": 700})

    for path in [f"/rooms/{room}", *VIEWS]:
        settle(tab, path)
        assert (tab.page.url.endswith(path), tab.page.evaluate(SPILLS_SIDEWAYS)) == (True, False), path
        tab.check_accessibility()


def test_the_login_has_no_serious_finding(visitor):
    visitor.page.goto("/")
    expect(visitor.button("Log in")).to_be_visible()
    visitor.check_accessibility()


def test_every_generated_field_is_worded_in_chinese(tab, gateway):
    tab.button("中文").click()
    paths = [f"/settings/{each['section']}" for each in gateway.api("GET", "/api/forms/config")]
    paths += [f"/new-agent/{each['type']}" for each in gateway.api("GET", "/api/forms/agents")]
    paths += [f"/new-channel/{each['type']}" for each in gateway.api("GET", "/api/forms/channels")]

    for path in paths:
        settle(tab, path)
        tab.page.locator("main label").first.wait_for()
        namings = tab.page.locator("main div:has(> label)").all_text_contents()
        assert [text for text in namings if not re.search("[一-鿿]", text)] == []


def test_a_view_whose_code_cannot_be_fetched_says_what_to_do(tab):
    tab.expect_errors("ERR_FAILED|dynamically imported")
    tab.page.route("**/DashboardView-*.js", lambda route: route.abort())

    tab.open("/dashboard")

    expect(tab.page.get_by_text("This view cannot be shown")).to_be_visible()
    tab.page.unroute_all()
    tab.button("Reload the page").click()
    expect(tab.section("Needs attention")).to_be_visible()
