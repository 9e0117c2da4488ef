import json

import pytest
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from agw_actors.channels.feishu.cards import SPLITTER, card
from agw_actors.channels.feishu.markup import card_text
from agw_actors.domain.messages import Button, Chat, Post
from agw_actors.domain.stream import Tool

BREAK = "\N{ZERO WIDTH SPACE}"


@pytest.mark.parametrize(
    "text",
    [
        "a < b, <https://example.com>, one<br>two!",
        "`List<T>` and `` `![x](y)` ``",
        "```html\n<b>![x](y)</b>\n```",
        "- item\n\n  ~~~\n  vec![<T>::new()]",
    ],
)
def test_code_and_harmless_markup_are_untouched(text):
    assert card_text(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("<at id=all></at>", "&#60;at id=all>&#60;/at>"),
        ("List<T>", "List&#60;T>"),
        ("`<AT id=all>`", f"`<{BREAK}AT id=all>`"),
        ("![chart](https://example.com/a.png)", "[🖼 chart](https://example.com/a.png)"),
        ("!![a](b) ![c][d]", f"!!{BREAK}[a](b) !{BREAK}[c][d]"),
        ("see ![the chart](attach:out/a.png)", "see 📎 the chart"),
        (
            "1. run\n   ```sh\n   if <a>\n     b\n   ```\n2. <i>",
            "1. run\n```sh\nif <a>\n  b\n```\n2. &#60;i>",
        ),
        (" \n", "…"),
    ],
)
def test_other_markup_becomes_text(text, shown):
    assert card_text(text) == shown


@seed(1)
@settings(max_examples=200, deadline=None, database=None)
@given(
    st.lists(st.sampled_from([*'"\\\n\x00`中😀', "\ud83d", "<at ", "<b", "![](", "![", "@_all"]), min_size=1)
)
def test_the_size_used_for_splitting_covers_the_request(words):
    text = "x" + "".join(words)
    on_the_wire = json.dumps(json.dumps(card_text(text), ensure_ascii=False), ensure_ascii=False).encode()
    assert len(on_the_wire) - len(r'"\"\""') <= SPLITTER.size(text)


@pytest.mark.parametrize("character", ["中", "\x01", '"', "<at ", "😀"])
def test_the_fullest_card_fits_feishus_limit(character):
    post = Post(
        key="k",
        chat=Chat("team", "oc_1", True, "omt_" + "0" * 32, "om_" + "0" * 32),
        author="名" * 140,
        text=SPLITTER.split(character * 30_000)[0],
        reasoning=character * 2_000,
        steps=(Tool("1", "bash", "running", character * 120),) * 500,
        buttons=(Button("停止", "stop 1000000@1790000000.000"),),
    )
    assert len(json.dumps({"data": card(post)}, ensure_ascii=False).encode()) < 28_500
