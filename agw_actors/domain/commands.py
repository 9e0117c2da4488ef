"""The chat commands: their names, their help, and how to tell one from a message."""

import re
from difflib import get_close_matches

from msgspec import Struct

from agw_actors.domain.language import has_chinese
from agw_actors.domain.texts import Phrase


class Command(Struct, frozen=True):
    name: str
    chinese_name: str
    arguments: Phrase
    help: Phrase

    @property
    def usage(self) -> Phrase:
        return Phrase(
            f"/{self.name} {self.arguments.en}".strip(), f"/{self.chinese_name} {self.arguments.zh}".strip()
        )


_NOTHING = Phrase("", "")
_AGENT = Phrase("<agent>", "<成员>")
_ANY_AGENT = Phrase("[agent]", "[成员]")

COMMANDS = (
    Command("users", "成员列表", _NOTHING, Phrase("lists agents and their state", "列出成员及其状态")),
    Command(
        "status", "状态", _NOTHING, Phrase("shows uptime, channels and turns", "查看运行时间、渠道和队列")
    ),
    Command("help", "帮助", _NOTHING, Phrase("lists commands", "列出命令")),
    Command("@all", "@所有", Phrase("<text>", "<内容>"), Phrase("sends to every agent", "发给所有成员")),
    Command(
        "cancel",
        "取消",
        _AGENT,
        Phrase("stops an agent's work here, and what it delegated", "停止该成员在这里的工作及其委派的工作"),
    ),
    Command("cancelAll", "取消全部", _NOTHING, Phrase("stops all work here", "停止这里的全部工作")),
    Command("new", "新会话", _ANY_AGENT, Phrase("starts fresh sessions here", "在这里开始新的会话")),
    Command(
        "quiet",
        "安静",
        Phrase("on|off", "on|off"),
        Phrase("on: agents answer only when addressed", "开启后，成员只在被点名时回答"),
    ),
    Command("pair", "配对", Phrase("<code>", "<配对码>"), Phrase("makes you an owner", "成为本渠道的所有者")),
    Command(
        "allow",
        "允许",
        _ANY_AGENT,
        Phrase(
            "admits everyone in this chat, or opens an agent to them",
            "向本群所有人开放，或向他们开放某个成员",
        ),
    ),
    Command("disallow", "禁止", _ANY_AGENT, Phrase("takes that back", "收回上述许可")),
)

_BY_NAME = {name.lower(): command for command in COMMANDS for name in (command.name, command.chinese_name)}
# Chinese needs no space after a command, so `/取消全部` must be tried before `/取消`.
_KNOWN = re.compile(
    "|".join(
        re.escape(name) + ("(?!/)" if has_chinese(name) else r"(?![A-Za-z0-9_/.-])")
        for name in sorted(_BY_NAME, key=len, reverse=True)
    ),
    re.IGNORECASE | re.ASCII,
)
_WORD = re.compile(r"[\w@]{1,30}(?=\s|$)")


class Invocation(Struct, frozen=True):
    command: Command | None  # None if there is no such command.
    typed: str
    argument: str = ""
    nearest: str | None = None


def parse_command(text: str) -> Invocation | None:
    """None for a message, such as `/etc/hosts is wrong` or `/tmp is full`."""
    if not text.startswith(("/", "／")):
        return None
    line = "@" + text[2:] if text[1:2] == "＠" else text[1:]
    if known := _KNOWN.match(line):
        return Invocation(_BY_NAME[known.group().lower()], known.group(), line[known.end() :].strip())
    word = _WORD.match(line)
    if word is None:
        return None
    typed, alone = word.group(), word.end() == len(line)
    matches = get_close_matches(typed.lower(), _BY_NAME, n=1, cutoff=0.4 if alone else 0.7)
    if not matches:
        return Invocation(None, typed) if alone else None
    nearest = _BY_NAME[matches[0]]
    return Invocation(None, typed, nearest=nearest.chinese_name if has_chinese(typed) else nearest.name)
