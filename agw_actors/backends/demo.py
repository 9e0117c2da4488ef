"""The demo team's backend: scripted lines, so that a newcomer needs no account or key."""

import asyncio
import re
from collections.abc import AsyncGenerator
from typing import ClassVar

from agw_actors.backends import demo_lines as lines
from agw_actors.backends.protocol import Attempt, Host
from agw_actors.domain.language import has_chinese
from agw_actors.domain.prompts import FOR_YOU, Prompt
from agw_actors.domain.stream import BackendEvent, End, Text
from agw_actors.domain.team import Agent, Traits
from agw_actors.domain.texts import Phrase

_WORD_SECONDS = 0.03
_WORDS = re.compile(r"[!-~]+\s*|.", re.DOTALL)
_RESULT = re.compile(r"\[Result of #(\d+), from (\w+)\]")

TEAM = (
    Agent(name="planner", type="demo", is_master=True, description="Scripted demo: leads the company trip."),
    Agent(name="travel", type="demo", description="Scripted demo: finds trains and flights."),
    Agent(name="hotel", type="demo", description="Scripted demo: finds rooms."),
    Agent(name="budget", type="demo", description="Scripted demo: adds it all up."),
)


class DemoBackend:
    traits: ClassVar[Traits] = Traits(keeps_sessions=False, scripted=True)

    def __init__(self, agent: Agent, host: Host) -> None:
        self._name = agent.name

    async def probe(self) -> None:
        pass

    async def open_session(self, title: str) -> str:
        return ""

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        asked = prompt.text.rpartition(FOR_YOU)[2]
        cards = {agent: number for number, agent in _RESULT.findall(asked)}
        line = self._line(asked, cards, in_task="This room is a task" in prompt.briefing)
        answer = line("zh" if has_chinese(asked.partition("] ")[2]) else "en", **cards)
        for word in _WORDS.findall(answer):
            yield Text(word)
            await asyncio.sleep(_WORD_SECONDS)
        yield End("completed", answer)

    async def abort(self, attempt: Attempt) -> None:
        pass

    async def close(self) -> None:
        pass

    def _line(self, asked: str, results: dict[str, str], *, in_task: bool) -> Phrase:
        match self._name:
            case "planner" if not in_task:
                return lines.WELCOME
            case "planner" if "Nothing more can run" not in asked:
                return lines.PLAN
            case "planner" if not results.keys() >= {"travel", "hotel", "budget"}:
                return lines.GIVING_UP
            case "planner":
                return lines.SUMMARY if lines.LOWER_TOTAL in asked else lines.REVISION
            case "travel":
                return lines.TRAINS
            case "hotel":
                return lines.CHEAPER_ROOMS if "hotel" in results else lines.ROOMS
            case "budget":
                return lines.LOWER_BUDGET if lines.CHEAPER_PRICE in asked else lines.BUDGET
        return lines.NO_LINE
