from pathlib import Path

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.board import Card, find_cycle, with_cards
from agw_actors.domain.errors import Refused
from agw_actors.domain.plans import read_plan, read_revision, says_failed
from agw_actors.domain.roster import Roster
from agw_actors.domain.team import Agent

CORPUS = yaml.safe_load((Path(__file__).parents[2] / "fixtures/plans.yaml").read_bytes())
NAMES = ("lead", "coder", "writer", "tester", "designer", "张三", "李四", "王五")
ROSTER = Roster(Agent(name=name, type="mock") for name in NAMES)


def card(number, agent, **fields):
    fields = {"brief": "", "asker": Asker(ADMIN), "cause_id": 1, "created_at": 0} | fields
    return Card(id=number, room_id="task", number=number, agent=agent, **fields)


def read(reply, agents=(), *, strict=False):
    """The new cards, or the kind of error."""
    board = [card(number, agent, state="completed") for number, agent in enumerate(agents, 1)]
    try:
        wanted = read_plan(reply, ROSTER, "lead", board, strict=strict)
    except Refused as refusal:
        return "unknown" if "has no card" in str(refusal) else str(refusal)
    added = [
        card(number, new.agent, depends_on=new.depends_on, replaces=new.replaces)
        for number, new in enumerate(wanted, len(board) + 1)
    ]
    return "cycle" if find_cycle(with_cards(board, added)) else wanted


@pytest.mark.parametrize("case", CORPUS, ids=[case["name"] for case in CORPUS])
def test_replies_as_models_write_them(case):
    found = read(case["reply"], case.get("board", ()), strict=case.get("review", False))
    if "error" in case or isinstance(found, str):
        assert found == case.get("error")
        return
    assert [(new.agent, list(new.depends_on), new.replaces) for new in found] == [
        (expected["agent"], sorted(expected.get("after", [])), expected.get("replaces"))
        for expected in case["cards"]
    ]
    for new, expected in zip(found, case["cards"], strict=True):
        assert [words for words in expected["has"] if words not in new.brief] == []
        assert [words for words in expected.get("lacks", []) if words in new.brief] == []


@pytest.mark.parametrize(
    ("clause", "after"),
    [
        ("(after #1-#3)", (1, 2, 3)),
        ("(after 1 and 3)", (1, 3)),
        ("(after step 2)", (2,)),
        ("（依赖第1步、第2步）", (1, 2)),
        ("（依赖@coder和@writer）", (1, 2)),
        ("`(after #2)`", (2,)),
        ("(after writer)", (2,)),
        ("(after @coder has finished)", (1,)),
        ("(after 3 days)", ()),
        ("(after lunch)", ()),
        ("（依赖：无）", ()),
    ],
)
def test_clauses(clause, after):
    assert read(f"1. @coder a\n2. @writer b\n3. @tester c\n4. @designer d {clause}")[-1].depends_on == after


def test_a_list_number_means_that_item_and_a_hash_the_card():
    reply = "1. @coder @writer draft\n2. @tester check (after 1)\n3. @designer draw (after #1)"
    assert [new.depends_on for new in read(reply, ["张三"])] == [(), (), (2, 3), (1,)]


def test_a_brief_keeps_its_sub_items_and_code():
    [new] = read(
        "Plan:\n\n1. @coder write it\n   - fast\n     - very\n\n   ```py\n   x = 1\n   ```\n\nGood luck."
    )
    assert new.brief == "@coder write it\n- fast\n  - very\n```py\nx = 1\n```"


def test_a_plan_past_the_limit_is_refused_and_a_long_summary_is_not():
    assert "at most" in read("@coder go\n" + "x" * 100_000)
    assert read("x" * 1_000_000) == []


@pytest.mark.parametrize(
    ("answer", "brief"),
    [
        ("Half done.\n@coder finish the tests\nand the docs\n\nThanks", "finish the tests\nand the docs"),
        ("**@coder**：再改一版", "再改一版"),
        ("Done.\n\n@coder", None),
        ("完成。\n@coder 敬上", None),
        ("Done by @coder with care", None),
        ("```\n@coder do it again\n```", None),
        ("@writer take over from here", None),
    ],
)
def test_a_self_mention_needs_the_start_of_a_line_and_a_brief(answer, brief):
    assert read_revision(answer, ROSTER, "coder") == brief


def test_failure_is_said_at_the_start():
    answers = ["FAILED: no disk", " **FAILED**：没有权限", "It FAILED: twice", "Failed tests: none"]
    assert [says_failed(answer) for answer in answers] == [True, True, False, False]


PIECES = [
    "@coder",
    "@writer",
    "@lead",
    "\n",
    "\n\n",
    "- ",
    "1. ",
    "  ",
    "|",
    "|-|",
    "# ",
    "```",
    "> ",
    "`",
    "x",
]
PIECES += ["(after ", "(replaces ", "#1", "#2", ")", "Owner: ", "依赖：", "完成后", "\r\n", "\t", "**", "---"]


@settings(derandomize=True, deadline=None, max_examples=500)
@given(st.lists(st.sampled_from(PIECES), max_size=30).map("".join), st.booleans())
def test_any_reply_gives_an_error_or_cards_that_fit_the_board(reply, strict):
    found = read(reply, ["coder"], strict=strict)
    for new in [] if isinstance(found, str) else found:
        assert new.agent != "lead"
        assert new.brief.strip()
        assert all(0 < number <= 1 + len(found) for number in new.depends_on)
        assert new.replaces in (None, 1)


@pytest.mark.timeout(20)
@pytest.mark.parametrize("filler", ["@", "@a ", "*", "|-", "- ", "(after 1-999)", "依赖：", "@a_____"])
def test_long_runs_do_not_make_reading_hang(filler):
    found = read("- @coder x " + " " * 50_000 + filler * 1_900 + "x")
    assert found == "unknown" or [new.agent for new in found] == ["coder"]
