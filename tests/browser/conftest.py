"""One gateway and one browser for the package: Playwright's event loop must be gone before asyncio tests."""

import os
import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import Tab
from tests.gateway import Gateway
from tests.simulators.model import MODEL, ScriptedModel

STAY_OFF_THE_NETWORK = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]


@pytest.fixture(scope="package")
def browser():
    chromium = shutil.which(os.environ.get("AGW_TEST_CHROMIUM", "chromium"))
    if chromium is None:
        pytest.fail("Chromium was not found. Put it on PATH, or name it in AGW_TEST_CHROMIUM.", pytrace=False)
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=STAY_OFF_THE_NETWORK)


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
