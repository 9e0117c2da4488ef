import pytest

from agw_actors.channels.markdown_posts import as_markdown, size_when_inert
from agw_actors.domain.messages import Chat, Person, Post


def written(text, **fields):
    return as_markdown(Post(**{"key": "k", "chat": Chat("t", "1"), "author": None, "text": text} | fields))


@pytest.mark.parametrize(
    ("markdown", "shown"),
    [
        ("**a** <@boss> <font color=x>", "**a** <·@boss> <·font color=x>"),
        ("![a](https://example.test/?secret)", "!·[a](https://example.test/?secret)"),
        ("[a.txt](attach:a.txt)", "📎 a.txt"),
        ("```\nvec![1] <font>\n```", "```\nvec![1] <font>\n```"),
        (" ", "…"),
    ],
)
def test_an_agents_words_stay_words(markdown, shown):
    assert written(markdown).replace("\u200b", "·") == shown
    assert len(written(markdown).encode()) <= max(size_when_inert(markdown), 3)


def test_a_name_brings_no_markup_of_its_own():
    assert (
        written("Hi", author="a · [x](y)", mentions=Person("1", "<@all>")) == "**a ·  x (y)**\n\n@@all\n\nHi"
    )
