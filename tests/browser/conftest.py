"""One gateway and one browser for the package: Playwright's event loop must be gone before asyncio tests."""

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.chromium import launch
from tests.browser.tab import Tab
from tests.gateway import Gateway
from tests.simulators.model import MODEL, ScriptedModel


@pytest.fixture(scope="package")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield launch(playwright.chromium)


@pytest.fixture(scope="package")
def model():
    with ScriptedModel() as model:
        yield model


@pytest.fixture(scope="package")
def gateway(tmp_path_factory, model):
    with Gateway(tmp_path_factory.mktemp("browser") / "home", "--no-dashboard") as gateway:
        gateway.add_agent("coder", "openai", endpoint=model.url, model=MODEL, is_master=True)
        gateway.add_agent("writer", "openai", endpoint=model.url, model=MODEL)
        yield gateway


@pytest.fixture
def visitor(browser, gateway, model):
    """A tab that has not logged in. Any error in its console fails the test."""
    with browser.new_context(base_url=gateway.url, locale="en-US") as context:
        tab = Tab(context.new_page())
        yield tab
    model.release()
    assert tab.errors == []


@pytest.fixture
def room(gateway):
    return gateway.new_room()


@pytest.fixture
def tab(visitor, room):
    """Logged in, in a room of its own."""
    visitor.page.goto(f"/#/rooms/{room}")
    visitor.log_in()
    expect(visitor.transcript).to_be_visible()
    return visitor
