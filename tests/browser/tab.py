"""The page's parts, found as a user finds them: by role and name."""

import re
from pathlib import Path

from tests.gateway import PASSWORD

AXE = Path(__file__).parents[2] / "serve_app/ui/node_modules/axe-core/axe.min.js"
SERIOUS_FINDINGS = """async () => (await axe.run({resultTypes: ["violations"]})).violations
    .filter(({impact}) => ["serious", "critical"].includes(impact))
    .flatMap(({id, nodes}) => nodes.map(({html, failureSummary}) => `${id}: ${html} ${failureSummary}`))"""


class Tab:
    def __init__(self, page):
        self.page = page
        self.indicator = page.get_by_role("status")
        self.alert = page.get_by_role("alert")
        self.rooms = page.get_by_role("navigation", name="Rooms")
        self.current_room = self.rooms.locator("[aria-current=page]")
        self.board = self.section("Board")
        self.dialog = self.open_card = page.get_by_role("dialog")
        self.title = page.get_by_role("heading", level=1)
        self.transcript = page.get_by_role("log")
        self.composer = page.get_by_role("textbox", name="Message")
        self.suggestions = page.get_by_role("option")
        self.previews = self.transcript.locator("article[aria-busy=true]")
        self._errors = []
        self._expected_errors = []
        page.on("console", lambda line: line.type == "error" and self._errors.append(line.text))
        page.on("pageerror", lambda error: self._errors.append(str(error)))

    @property
    def errors(self):
        return [
            error
            for error in self._errors
            if not any(re.search(pattern, error) for pattern in self._expected_errors)
        ]

    def expect_errors(self, pattern):
        """Chromium itself logs each request that fails."""
        self._expected_errors.append(pattern)

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("main").get_by_role("link", name=name)

    def field(self, label):
        return self.page.get_by_label(label, exact=True)

    def open(self, path):
        self.page.goto(f"/#{path}")

    def confirm(self, deed):
        """Presses the button, and then the one in its question."""
        self.button(deed).last.click()
        self.dialog.get_by_role("button", name=deed).click()

    def check_accessibility(self):
        if not self.page.evaluate("'axe' in window"):
            self.page.evaluate(AXE.read_text())
        assert self.page.evaluate(SERIOUS_FINDINGS) == []

    def section(self, title):
        return self.page.get_by_role("region", name=title)

    def cards(self, column):
        return self.board.get_by_role("list", name=column).get_by_role("button")

    def log_in(self, password=PASSWORD):
        self.page.get_by_label("Password").fill(password)
        self.page.keyboard.press("Enter")

    def say(self, text):
        self.composer.fill(text)
        self.button("Send").click()

    def said_by(self, sender):
        """The stored messages."""
        return self._bubbles(sender).and_(self.page.locator("[aria-busy=false]"))

    def links_in(self, bubble):
        """Those of its text and files, without the header's."""
        return bubble.locator("header ~ * a")

    def preview_of(self, sender):
        return self._bubbles(sender).and_(self.previews)

    def _bubbles(self, sender):
        return self.transcript.get_by_role("article", name=sender, exact=True)
