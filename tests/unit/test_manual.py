"""The manual's tables say what the code declares.

`python -m tests.unit.test_manual` rewrites the table of backends.
"""

import re
from importlib.metadata import entry_points
from pathlib import Path

import pytest

from agw_actors.backends.protocol import Reattaches, ShowsSessions
from agw_actors.backends.registry import backend_type
from agw_actors.channels.feishu import needs
from agw_actors.domain.commands import COMMANDS
from agw_actors.domain.limits import Limits

DOCS = Path(__file__).parents[2] / "docs"
AGENTS = DOCS / "agents.md"
TABLE = re.compile(r"(?<=<!-- generated from the adapters -->\n)(?:\|.*\n)*")
KINDS = {"image": "images", "text": "text", "application": "some documents", "*": "any file"}


def backends_table():
    rows = [
        ["Type", "Sessions", "Re-attaches", "Console", "Streams", "Usage", "Asks", "Takes", "Sends files"],
        ["---"] * 9,
    ]
    for name in sorted(entry_points(group="agw.backends").names):
        adapter = backend_type(name)
        traits = adapter.traits
        if not traits.scripted:
            rows.append(
                [
                    f"`{name}`",
                    "yes" * traits.keeps_sessions,
                    "yes" * issubclass(adapter, Reattaches),
                    "yes" * issubclass(adapter, ShowsSessions),
                    ", ".join(kind for kind in ("text", "reasoning", "tools") if kind in traits.gives),
                    ", ".join(
                        word for kind, word in (("usage", "tokens"), ("cost", "cost")) if kind in traits.gives
                    ),
                    ", ".join(traits.asks),
                    ", ".join(dict.fromkeys(KINDS[pattern.partition("/")[0]] for pattern in traits.takes)),
                    "yes" * ("files" in traits.gives),
                ]
            )
    return "".join(f"| {' | '.join(cell or 'no' for cell in row)} |\n" for row in rows)


def test_the_table_of_backends_is_current():
    assert TABLE.search(AGENTS.read_text()).group() == backends_table()


def test_every_limit_is_listed_with_its_default():
    listed = dict(re.findall(r"\| `limits\.(\w+)` \| ([\d,]+) \|", (DOCS / "running.md").read_text()))
    assert listed == {name: f"{default:,.0f}" for name, default in Limits()}


def test_every_command_is_listed_in_both_languages():
    manual = "".join(page.read_text() for page in DOCS.glob("*.md"))
    names = [name for command in COMMANDS for name in (command.name, command.chinese_name)]
    assert [name for name in names if f"`/{name}" not in manual] == []


@pytest.mark.parametrize("page", ["feishu.md", "feishu.zh.md"])
def test_every_scope_and_event_is_in_the_set_up_guide(page):
    guide = (DOCS / page).read_text()
    assert [name for name in (*needs.SCOPES, *needs.EVENTS, needs.CLICK) if f"`{name}`" not in guide] == []


if __name__ == "__main__":
    AGENTS.write_text(TABLE.sub(backends_table(), AGENTS.read_text()))
