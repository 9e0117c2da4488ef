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
    in_task: bool = False  # Whether it is about the sender's current task, if any, and not about the chat.

    @property
    def usage(self) -> Phrase:
        return Phrase(
            f"/{self.name} {self.arguments.en}".strip(), f"/{self.chinese_name} {self.arguments.zh}".strip()
        )


_NOTHING = Phrase("", "")
_AGENT = Phrase("<agent>", "<成员>")
_ANY_AGENT = Phrase("[agent]", "[成员]")
_TASK = Phrase("<name>", "<名称>")
_ANY_TASK = Phrase("[name]", "[名称]")
_ANY_TURN = Phrase("[turn]", "[编号]")

_CHAT_COMMANDS = (
    ("users", "成员列表", _NOTHING, "lists agents and their state", "列出成员及其状态"),
    ("help", "帮助", _NOTHING, "lists commands", "列出命令"),
    (
        "createtask",
        "新建任务",
        Phrase("<name> [--confirm]", "<名称> [--确认]"),
        "starts a task; further lines are its goal; `--confirm` holds each plan for a yes",
        "新建任务，后续各行是它的目标；带 `--确认` 则每份计划都先等你确认",
    ),
    ("tasks", "任务列表", _NOTHING, "lists tasks", "列出任务"),
    (
        "switchtask",
        "切换任务",
        _ANY_TASK,
        "enters a task, or returns to the group",
        "进入任务，不带名称则回到群聊",
    ),
    ("resumetask", "继续任务", _ANY_TASK, "runs a task's board again", "继续执行任务的看板"),
    ("deletetask", "删除任务", _TASK, "stops a task and deletes it", "停止并删除任务"),
    ("restoretask", "恢复任务", _TASK, "brings a deleted task back", "恢复已删除的任务"),
    (
        "quiet",
        "安静",
        Phrase("on|off", "on|off"),
        "on: agents answer only when addressed",
        "开启后只在被点名时回答",
    ),
    (
        "web",
        "网页",
        Phrase("[off]", "[关]"),
        "sends you, in private, a link that logs you in to the page",
        "私聊发给你一个登录网页的链接",
    ),
    ("pair", "配对", Phrase("<code>", "<配对码>"), "makes you an owner", "成为本渠道的所有者"),
    (
        "allow",
        "允许",
        _ANY_AGENT,
        "opens this chat, or an agent, to everyone here",
        "向本群所有人开放，或开放某个成员",
    ),
    ("disallow", "禁止", _ANY_AGENT, "takes that back", "收回上述许可"),
)
_CARD_ARGUMENTS = Phrase(
    "<n> [cancel|retry|redo|reassign <agent>|edit <brief>]", "<编号> [取消|重试|重做|改派 <成员>|修改 <内容>]"
)
_ROOM_COMMANDS = (
    ("status", "状态", _NOTHING, "shows uptime, channels and turns", "查看运行时间、渠道和队列"),
    ("@all", "@所有", Phrase("<text>", "<内容>"), "sends to every agent", "发给所有成员"),
    (
        "cancel",
        "取消",
        _AGENT,
        "stops an agent here, and what it delegated",
        "停止该成员在这里的工作及其委派的工作",
    ),
    ("cancelAll", "取消全部", _NOTHING, "stops all work here", "停止这里的全部工作"),
    (
        "steer",
        "补充",
        Phrase("<agent> <text>", "<成员> <内容>"),
        "stops an agent's turn, which goes on with your correction",
        "打断成员正在做的工作，让它按你的补充继续",
    ),
    (
        "answer",
        "回答",
        Phrase("<agent> <text>", "<成员> <内容>"),
        "answers an agent's question",
        "回答成员的问题",
    ),
    (
        "approve",
        "批准",
        Phrase("[id] [task]", "[编号] [任务]"),
        "allows what an agent asks to do, once or for the rest of the task",
        "批准成员请求的操作：仅此一次，或在本任务内一直允许",
    ),
    ("deny", "拒绝", Phrase("[id] [reason]", "[编号] [理由]"), "refuses it", "拒绝该操作"),
    ("undo", "撤销", _ANY_TURN, "restores the files that a request changed", "恢复一条请求改动的文件"),
    ("redo", "重做", _ANY_TURN, "reverses an undo", "取消上一次撤销"),
    ("new", "新会话", _ANY_AGENT, "starts fresh sessions here", "在这里开始新的会话"),
    (
        "rules",
        "规则",
        Phrase("[<text>|clear]", "[<内容>|清除]"),
        "shows or sets this room's standing instructions",
        "查看或设置这个房间长期有效的规则",
    ),
    ("startplan", "开始计划", _NOTHING, "starts the plan that waits for a yes", "开始执行等待确认的计划"),
    (
        "revise",
        "修改计划",
        Phrase("<text>", "<意见>"),
        "sends that plan back to the master",
        "把这份计划退回主控修改",
    ),
    ("board", "看板", _NOTHING, "shows the task's board", "查看任务的看板"),
    (
        "card",
        "卡片",
        _CARD_ARGUMENTS,
        "shows or changes a card; `add` makes one",
        "查看或修改卡片，`添加` 可新建",
    ),
    (
        "pausetask",
        "暂停任务",
        _NOTHING,
        "starts no more cards, and leaves the task",
        "不再开始新卡片，并回到群聊",
    ),
    ("usage", "用量", _NOTHING, "shows turns, tokens and cost", "查看轮次、token 和费用"),
    (
        "budget",
        "预算",
        Phrase("[raise [day|task|request|<agent>] [amount]]", "[提高 [今天|任务|请求|<成员>] [数额]]"),
        "shows the budgets, or raises a cap",
        "查看预算，或提高上限",
    ),
    (
        "schedule",
        "定时",
        Phrase("[<when> <text>|remove <n>]", "[<时间> <内容>|删除 <编号>]"),
        "posts a message later or regularly; alone, it lists schedules",
        "定时或定期发送消息，不带参数则列出定时",
    ),
)
COMMANDS = tuple(
    Command(name, chinese_name, arguments, Phrase(english, chinese), in_task)
    for in_task, commands in ((True, _ROOM_COMMANDS), (False, _CHAT_COMMANDS))
    for name, chinese_name, arguments, english, chinese in commands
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


def is_talk(text: str) -> bool:
    """Whether it is for agents to hear."""
    invocation = parse_command(text)
    return invocation is None or invocation.command is _BY_NAME["@all"]
