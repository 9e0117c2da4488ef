from string import Formatter

import pytest

from agw_actors.domain import texts
from agw_actors.domain.commands import parse_command
from agw_actors.domain.language import language_of


@pytest.mark.parametrize(
    ("text", "name", "argument"),
    [
        ("/users", "users", ""),
        ("/USERS", "users", ""),
        ("／成员列表", "users", ""),
        ("/cancelall", "cancelAll", ""),
        ("/取消全部", "cancelAll", ""),
        ("/cancel  @coder", "cancel", "@coder"),
        ("/cancel@coder", "cancel", "@coder"),
        ("/取消韩素梅", "cancel", "韩素梅"),
        ("/@all hello\nagain", "@all", "hello\nagain"),
        ("/＠所有\u3000你好", "@all", "你好"),
    ],
)
def test_commands(text, name, argument):
    invocation = parse_command(text)
    assert (invocation.command.name, invocation.argument) == (name, argument)


@pytest.mark.parametrize(
    "text",
    [
        "/etc/hosts is wrong",
        "/tmp is full",
        "/users/me fails",
        "/status.html",
        "see /help",
        "/",
        "/ 2",
        "//x",
    ],
)
def test_messages_that_start_like_commands(text):
    assert parse_command(text) is None


@pytest.mark.parametrize(
    ("text", "nearest"),
    [("/stauts", "status"), ("/cancle coder", "cancel"), ("/成员", "成员列表"), ("/zzz", None)],
)
def test_an_unknown_command_gets_the_nearest(text, nearest):
    invocation = parse_command(text)
    assert (invocation.command, invocation.nearest) == (None, nearest)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("帮我查天气", "zh"),
        ("please fix the build", "en"),
        ("ok", None),
        ("@韩素梅 can you fix it", "en"),
        ("`a b c d`", None),
    ],
)
def test_language(text, language):
    assert language_of(text) == language


def test_both_languages_of_a_phrase_take_the_same_values():
    def fields(template):
        return {field for _, field, _, _ in Formatter().parse(template) if field}

    phrases = [phrase for phrase in vars(texts).values() if isinstance(phrase, texts.Phrase)]
    assert phrases
    assert [phrase for phrase in phrases if fields(phrase.en) != fields(phrase.zh)] == []
