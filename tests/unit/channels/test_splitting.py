import re

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from agw_actors.channels.splitting import Splitter, read_blocks

TABLE = "|a|\n|-|\n|1|"


def size(text):
    return len(text.encode())


def split(text, limit=100):
    return Splitter(limit=limit, size=size, max_tables=3).split(text)


def blocks(text, kind):
    return [token for token in MarkdownIt().enable("table").parse(text) if token.type == kind]


@pytest.mark.parametrize("text", ["", "  short\r\n", "```\n" + f"{TABLE}\n\n" * 5 + "```"])
def test_what_fits_is_left_as_it_is(text):
    assert split(text) == [text]


def test_a_cut_falls_between_blocks_and_a_heading_stays_with_its_text():
    first, second = "a" * 60, "# Title\n\n" + "b" * 20 + "\n" + "c" * 20
    assert split(f"{first}\n\n{second}") == [first, second]


def test_a_list_is_cut_between_items():
    items = [f"- {letter * 18}\n  {letter * 18}" for letter in "abc"]
    assert split("\n".join(items), limit=110) == ["\n".join(items[:2]), items[2]]


def test_a_long_line_is_cut_between_words():
    pieces = split("one three seven " * 30)
    assert " ".join(pieces).split() == ["one", "three", "seven"] * 30


@pytest.mark.parametrize(("before", "indent"), [("", ""), ("1. a\n   - b\n", "     "), ("", "> ")])
def test_long_code_is_opened_again_in_each_piece(before, indent):
    code = [f"  line({number})" for number in range(40)]
    pieces = split(before + "".join(f"{indent}{line}\n" for line in ["````py", *code, "````"]) + "\nafter")

    fences = [fence for piece in pieces for fence in blocks(piece, "fence")]
    assert len(fences) > 1
    assert {fence.info for fence in fences} == {"py"}
    assert "".join(fence.content for fence in fences).splitlines() == code
    assert pieces[-1].endswith("after")


def test_a_long_table_repeats_its_header():
    rows = [f"|{number}|" for number in range(100)]
    pieces = [piece.splitlines() for piece in split("\n".join(["|n|", "|-|", *rows]))]
    assert {tuple(lines[:2]) for lines in pieces} == {("|n|", "|-|")}
    assert [row for lines in pieces for row in lines[2:]] == rows


def test_a_piece_holds_three_tables():
    pieces = split(f"# T\n\n{TABLE}\n\n" * 7, limit=10_000)
    assert [len(blocks(piece, "table_open")) for piece in pieces] == [3, 3, 1]
    assert all(piece.startswith("# T") for piece in pieces)


@pytest.mark.parametrize("unit", ["x", "中 ", "a\n", "\n", "- a\n", f"{TABLE}\n\n", "```\n"])
def test_each_character_is_measured_a_bounded_number_of_times(unit):
    text, measured = unit * 5_000, []
    Splitter(limit=200, size=lambda part: measured.append(len(part)) or size(part), max_tables=3).split(text)
    assert sum(measured) < 15 * len(text)


def test_missing_cells_cost_nothing():
    lines, tokens = read_blocks("|a" * 200 + "|\n" + "|-" * 200 + "|\n" + "x\n" * 300)
    assert len(tokens) < len(lines)


@pytest.mark.parametrize(
    "table", ["a | b\n:-: | --\n1 | 2", "text\n|a|\n|-|", "> |a|\n> |-|", "- |a|\n  |-|"]
)
def test_a_table_counts_however_it_is_written(table):
    assert [len(blocks(piece, "table_open")) for piece in split(f"{table}\n\n" * 4, limit=1_000)] == [3, 1]


WORDS = st.text("xyz中😀 ", min_size=1, max_size=150).map("x{}".format)
LINES = st.lists(WORDS, min_size=1, max_size=8)
BLOCK = st.one_of(
    LINES.map("\n".join),
    WORDS.map("## {}".format),
    LINES.map(lambda lines: "\n".join(f"- {line}" for line in lines)),
    LINES.map(lambda lines: "\n".join(["```py", *lines, "```"])),
    LINES.map(lambda lines: "\n".join(["|a|", "|-|", *(f"|{line}|" for line in lines)])),
)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(BLOCK, min_size=1, max_size=12).map("\n\n".join), st.integers(60, 600))
def test_pieces_fit_stand_alone_and_lose_nothing(text, limit):
    pieces = split(text, limit)
    for piece in pieces:
        assert 0 < size(piece) <= limit
        assert len(blocks(piece, "table_open")) <= 3
        assert piece.count("```") == 2 * piece.count("```py")
    words = re.compile("[xz中😀]")
    assert words.findall("".join(pieces)) == words.findall(text)


@seed(1)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(st.sampled_from([*"x中\n\r\t |>", "- ", "```", "~~~", "|-|\n", "`" * 40]), max_size=150))
def test_broken_markdown_fits_too(words):
    assert all(size(piece) <= 60 for piece in split("".join(words), limit=60))
