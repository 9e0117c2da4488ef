"""The demo team's backend: scripted lines, so that a newcomer needs no account or key."""

import asyncio
import re
import uuid
from collections.abc import AsyncGenerator
from pathlib import Path
from typing import ClassVar

from msgspec.structs import replace

from agw_actors.backends import demo_lines as lines
from agw_actors.backends.protocol import Attempt, Disclosure, Host
from agw_actors.domain.language import has_chinese
from agw_actors.domain.prompts import FOR_YOU, Prompt
from agw_actors.domain.stream import Ask, BackendEvent, End, Operation, Text, Tool
from agw_actors.domain.team import Agent, Traits
from agw_actors.domain.texts import Phrase

_WORD_SECONDS = 0.03
_WORDS = re.compile(r"[!-~]+\s*|.", re.DOTALL)
_RESULT = re.compile(r"\[Result of #(\d+), from (\w+)\]")
_CLEARING_OUT = "rm quotes/*.md"

TEAM = (
    Agent(name="planner", type="demo", is_master=True, description="Scripted demo: leads the company trip."),
    Agent(name="travel", type="demo", description="Scripted demo: finds trains and flights."),
    Agent(name="hotel", type="demo", description="Scripted demo: finds rooms."),
    Agent(name="budget", type="demo", description="Scripted demo: adds it all up."),
)


class DemoBackend:
    settings: ClassVar[dict[str, str]] = {"workspace": ""}
    traits: ClassVar[Traits] = Traits(keeps_sessions=False, scripted=True)

    @classmethod
    def traits_for(cls, agent: Agent) -> Traits:
        """`hotel` keeps files, so that there is something to approve and to undo."""
        if agent.name != "hotel":
            return cls.traits
        return replace(
            cls.traits, runs_tools=True, starts_program=True, asks=("permission",), hears_reasons=True
        )

    def __init__(self, agent: Agent, host: Host) -> None:
        self._name = agent.name
        self._quotes = Path(agent.workspace, "quotes")
        self._answers: dict[str, asyncio.Future[bool]] = {}

    async def probe(self) -> None:
        pass

    async def disclose(self) -> Disclosure:
        return Disclosure("always")

    async def open_session(self, title: str) -> str:
        return ""

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        asked = prompt.text.rpartition(FOR_YOU)[2]
        cards = {agent: number for number, agent in _RESULT.findall(asked)}
        line = self._line(asked, cards, in_task="This room is a task" in prompt.briefing)
        answer = line("zh" if has_chinese(asked.partition("] ")[2]) else "en", **cards)
        if line in (lines.ROOMS, lines.CHEAPER_ROOMS):
            async for event in self._file_quote(answer, is_second=line is lines.CHEAPER_ROOMS):
                yield event
        for word in _WORDS.findall(answer):
            yield Text(word)
            await asyncio.sleep(_WORD_SECONDS)
        yield End("completed", answer)

    async def abort(self, attempt: Attempt) -> None:
        pass

    async def close(self) -> None:
        pass

    async def grant(self, ask: Ask, answer: str) -> None:
        self._settle(ask, granted=True)

    async def refuse(self, ask: Ask, reason: str) -> None:
        self._settle(ask, granted=False)

    def _settle(self, ask: Ask, *, granted: bool) -> None:
        if (answer := self._answers.pop(ask.id, None)) and not answer.done():
            answer.set_result(granted)

    async def _file_quote(self, text: str, *, is_second: bool) -> AsyncGenerator[BackendEvent, None]:
        quote = self._quotes / ("old-town.md" if is_second else "lake.md")
        steps = [Operation("command", _CLEARING_OUT)] * is_second + [Operation("write", str(quote), text)]
        for step in steps:
            ask = Ask(uuid.uuid4().hex, "permission", f"{step.kind}: {step.subject}", operations=(step,))
            answer = self._answers[ask.id] = asyncio.get_running_loop().create_future()
            yield ask
            if (granted := await answer) and step.kind == "command":
                for old in self._quotes.glob("*.md"):
                    old.unlink()
            elif granted:
                self._quotes.mkdir(exist_ok=True)
                quote.write_text(f"{text}\n", encoding="utf-8")
            yield Tool(ask.id, step.kind, "completed" if granted else "failed", step.subject)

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
