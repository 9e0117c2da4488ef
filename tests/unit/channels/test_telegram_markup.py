import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from agw_actors.channels.splitting import utf16_units
from agw_actors.channels.telegram.markup import SPLITTER, written
from agw_actors.domain.messages import Chat, Person, Post
from agw_actors.domain.stream import Tool

NESTED = "*" * 1_600 + "a" + "*" * 1_600


def write(text, **fields):
    message = written(Post(**{"key": "k", "chat": Chat("t", "1"), "author": None, "text": text} | fields))
    encoded = message.text.encode("utf-16-le")
    spans = [
        (e["type"], encoded[2 * e["offset"] : 2 * (e["offset"] + e["length"])].decode("utf-16-le"))
        for e in message.entities
    ]
    return message.text, spans


@pytest.mark.parametrize(
    ("markdown", "text", "spans"),
    [
        (
            "🎉 **a** *b* ~~c~~ `d`",
            "🎉 a b c d",
            [("bold", "a"), ("italic", "b"), ("strikethrough", "c"), ("code", "d")],
        ),
        ("# Plan\ntext\nmore\n\n> so", "Plan\n\ntext\nmore\n\nso", [("bold", "Plan"), ("blockquote", "so")]),
        ("3. a\n   - b\n   - c\n4. d", "3. a\n  • b\n  • c\n4. d", []),
        ("```py\n@cached\nx = 1\n```", "@cached\nx = 1", [("pre", "@cached\nx = 1")]),
        ("| a | b |\n|---|---|\n| 1 | 2 |", "a │ b\n1 │ 2", [("bold", "a"), ("bold", "b")]),
        ("<b>x</b> & a@b.test @alice", "<b>x</b> & a@b.test @\u200balice", []),
        ("[hi](tg://user?id=1) [a](attach:a.txt)", "hi 📎 a", []),
        ("![a](https://example.test/a.png)", "🖼 a", [("text_link", "a")]),
        ("[1]: https://example.test", "[1]: https://example.test", []),
        pytest.param(NESTED, NESTED, [], id="nested"),
        ("", "…", []),
        ("\ud83d", "?", []),
    ],
)
def test_markdown_becomes_text_and_entities(markdown, text, spans):
    assert write(markdown) == (text, spans)


def test_the_author_the_fold_and_a_mention_come_first():
    steps = (Tool("1", "bash", "completed", "ls"),)
    assert write("Done.", author="coder", steps=steps, mentions=Person("7", "林岚")) == (
        "coder\nSteps: 1\n✓ bash ls\n林岚\nDone.",
        [("bold", "coder"), ("expandable_blockquote", "Steps: 1\n✓ bash ls"), ("text_link", "林岚")],
    )


MARKS = [
    "@ab",
    "🎉",
    "|",
    "|-|-|\n",
    "\n",
    "\t",
    "- ",
    "1. ",
    "> ",
    "```\n",
    "**",
    "[a](https://a.test)",
    "---\n",
    " ",
]


@settings(derandomize=True, max_examples=25, deadline=None)
@given(st.lists(st.sampled_from(MARKS), min_size=1, max_size=12))
def test_every_piece_fits_a_message(marks):
    unit = "".join(marks)
    piece = SPLITTER.split(unit * (5_000 // len(unit)))[0]
    text, _ = write(piece, author="名" * 105, reasoning="@so " * 500, mentions=Person("7", "🎉" * 60))
    assert 0 < utf16_units(text) <= 4_096
