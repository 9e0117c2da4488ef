import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.domain.mentions import prose_only
from agw_actors.domain.roster import Roster
from agw_actors.domain.team import Agent

ROSTER = Roster(
    Agent(name=name, type="mock", aliases=aliases)
    for name, aliases in {
        "韩素梅": ["梅姐"],
        "韩素": [],
        "coder": ["dev"],
        "coder-2": [],
        "Writer": [],
    }.items()
)


@pytest.mark.parametrize(
    ("text", "names"),
    [
        ("@韩素梅 帮我扫地", ["韩素梅"]),
        ("@韩素梅帮我扫地", ["韩素梅"]),
        ("@韩素帮我扫地", ["韩素"]),
        ("请＠梅姐看看", ["韩素梅"]),
        ("@CODER and @writer", ["coder", "Writer"]),
        ("@coder@writer", ["coder", "Writer"]),
        ("@coder/@writer", ["coder", "Writer"]),
        ("@coder帮我", ["coder"]),
        ("@韩素梅please", ["韩素梅"]),
        ("@coder-2, go", ["coder-2"]),
        ("**@coder** and @**writer**", ["coder", "Writer"]),
        ("_@coder_ (@writer).", ["coder", "Writer"]),
        ("ask @dev, then @coder again", ["coder"]),
        ("@coder's turn", ["coder"]),
        ("见https://example.com/a，@coder 看看", ["coder"]),
        ("[docs](https://example.com)@coder", ["coder"]),
        ("> quoted\n@coder look", ["coder"]),
        ("```\ncode\n```\n@coder look", ["coder"]),
        ("```a``` @coder", ["coder"]),
        ("a stray ` and @coder", ["coder"]),
        ("1. plan\n\n    - @coder build", ["coder"]),
        ("plan:\r\n```\r\n@writer\r\n```\r\n@coder go", ["coder"]),
        ("@coders and @coder_bot and @coder-3", []),
        ("npm i @coder/sdk", []),
        ("me@coder.com 张三@coder.com me@coder", []),
        ("https://example.com/@coder www.example.com/@writer", []),
        ("`@coder` and ``a ` @writer``", []),
        ("```python\n@coder\n```", []),
        ("~~~\n@coder", []),
        ("````\n```\n@coder\n```\n````", []),
        ("- item\n  ```\n  @coder\n  ```", []),
        ("like so:\n\n    @coder\n    @writer", []),
        ("> @coder said so", []),
        ("@ coder", []),
    ],
)
def test_mentions_as_people_type_them(text, names):
    assert [agent.name for agent in ROSTER.mentioned_in(text)] == names


@pytest.mark.parametrize(
    ("text", "guesses"),
    [
        ("@codr hi", {"codr": "coder"}),
        ("@wirter hi", {"wirter": "Writer"}),
        ("@含素梅帮我", {"含素梅": "韩素梅"}),
        ("@张三 你好", {}),
        ("@alice hi", {}),
        ("@coder hi", {}),
        ("npm i @coder/sdk", {}),
        ("`@codr`", {}),
    ],
)
def test_near_misses(text, guesses):
    assert ROSTER.finder.near_misses(text) == guesses


def test_an_empty_team_is_mentioned_by_nothing():
    assert Roster([]).mentioned_in("@ @a") == []


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from(["@coder", "`", "```", "\n", "> ", "    ", "://", "a", " ", "- ", "梅"])).map(
        "".join
    )
)
def test_blanking_keeps_every_position(text):
    prose = prose_only(text)
    assert all(kept in (" ", original) for kept, original in zip(prose, text, strict=True))
    assert all(text[m.start : m.end] == "@coder" for m in ROSTER.finder.mentions(text))
