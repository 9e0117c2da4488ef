"""The demo team's backend: scripted lines, so that a newcomer needs no account or key."""

import asyncio
import re
from collections.abc import AsyncGenerator
from typing import ClassVar

from agw_actors.backends.protocol import Attempt
from agw_actors.domain.language import has_chinese
from agw_actors.domain.prompts import Prompt
from agw_actors.domain.stream import BackendEvent, End, Text
from agw_actors.domain.team import Agent, Traits
from agw_actors.domain.texts import Phrase

_WORD_SECONDS = 0.03
_WORDS = re.compile(r"[!-~]+\s*|.", re.DOTALL)

TEAM = (
    Agent(name="planner", type="demo", is_master=True, description="Scripted demo: leads the company trip."),
    Agent(name="travel", type="demo", description="Scripted demo: finds trains and flights."),
    Agent(name="hotel", type="demo", description="Scripted demo: finds rooms."),
    Agent(name="budget", type="demo", description="Scripted demo: adds it all up."),
)

_LINES = {
    "planner": Phrase(
        "We are a scripted demo team, and all we know is one company trip: 12 people, 3 days in Hangzhou. "
        "You named nobody else, so this came to me, the master.\n\n"
        "- @travel find the trains.\n- @hotel find the rooms.\n\n"
        "Next, try `@budget what will it cost?` or `/help`. `agw agent add` replaces us with a real agent.",
        "我们是按脚本回答的演示团队，只会安排一次公司出游：12 人，杭州 3 天。"
        "你没有点名别人，所以由我这个主控来回答。\n\n"
        "- @travel 查一下车次。\n- @hotel 查一下房间。\n\n"
        "接下来可以试试 `@budget 要花多少钱？` 或 `/帮助`。用 `agw agent add` 可以换成真正的成员。",
    ),
    "travel": Phrase(
        "| Way | Leaves | Arrives | Fare |\n|---|---|---|---|\n"
        "| Out | Fri 08:05 | 09:10 | ¥75 |\n| Back | Sun 17:30 | 18:35 | ¥75 |\n\n"
        "12 return tickets: **¥1,800**.",
        "| 行程 | 出发 | 到达 | 票价 |\n|---|---|---|---|\n"
        "| 去程 | 周五 08:05 | 09:10 | ¥75 |\n| 返程 | 周日 17:30 | 18:35 | ¥75 |\n\n"
        "12 人往返共 **¥1,800**。",
    ),
    "hotel": Phrase(
        "Six twin rooms by the lake, two nights at ¥600 each: **¥7,200**, with breakfast.",
        "湖边的 6 间双床房，住两晚，每晚 ¥600：共 **¥7,200**，含早餐。",
    ),
    "budget": Phrase(
        "Trains ¥1,800, rooms ¥7,200 and meals ¥5,400 make **¥14,400**, or ¥1,200 a head.",
        "车票 ¥1,800、住宿 ¥7,200、餐饮 ¥5,400，合计 **¥14,400**，人均 ¥1,200。",
    ),
}
_NO_LINE = Phrase("I am a scripted demo agent, and have no line.", "我是按脚本回答的演示成员，没有台词。")


class DemoBackend:
    traits: ClassVar[Traits] = Traits(keeps_sessions=False, scripted=True)

    def __init__(self, agent: Agent) -> None:
        self._line = _LINES.get(agent.name, _NO_LINE)

    async def probe(self) -> None:
        pass

    async def open_session(self, title: str) -> str:
        return ""

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        answer = self._line("zh" if has_chinese(prompt.text.rpartition("\n[")[2]) else "en")
        for word in _WORDS.findall(answer):
            yield Text(word)
            await asyncio.sleep(_WORD_SECONDS)
        yield End("completed", answer)

    async def abort(self, attempt: Attempt) -> None:
        pass

    async def close(self) -> None:
        pass
