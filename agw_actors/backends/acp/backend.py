import asyncio
from collections.abc import AsyncGenerator, Sequence
from copy import copy
from importlib import import_module
from typing import TYPE_CHECKING, ClassVar, Self

from agw_actors.backends import inline
from agw_actors.backends.acp.presets import PRESETS
from agw_actors.backends.acp.workspaces import Workspaces
from agw_actors.backends.keeper import Keeper
from agw_actors.backends.opencode.environment import asking_first, login, rules_in
from agw_actors.backends.opencode.permissions import asks_first
from agw_actors.backends.programs import Launch, Program, split_command
from agw_actors.backends.protocol import Attempt, Disclosure, Host, Session
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, BackendEvent
from agw_actors.domain.team import Agent, Traits

if TYPE_CHECKING:
    from agw_actors.backends.acp.connection import Connection


class AcpBackend:
    settings: ClassVar[dict[str, str]] = {
        "command": "claude",
        "workspace": "~/project",
        "isolation": "",
        "model": "",
    }
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=True,
        runs_tools=True,
        needs=("command",),
        starts_program=True,
        works_anywhere=True,
        takes=inline.TAKES,
        gives=("text", "reasoning", "tools", "files", "usage", "cost"),
        asks=("permission",),
    )

    def __init__(self, agent: Agent, host: Host) -> None:
        self._agent = agent
        self._environment = host.environment
        self._workspaces = Workspaces(host.folder)
        self._folder = agent.workspace
        self._keeper = Keeper(host, self._plan_launch, self._connect)

    def in_folder(self, folder: str) -> Self:
        moved = copy(self)
        moved._folder = folder
        return moved

    async def probe(self) -> None:
        await self._keeper.probe()

    async def disclose(self) -> Disclosure:
        """The protocol does not tell what a program does unasked."""
        return (
            Disclosure(asks_first([rules_in(asking_first(self._environment))]))
            if self._is_opencode
            else Disclosure()
        )

    async def open_session(self, title: str) -> str:
        return await (await self._keeper.connection()).open_session(self._folder)

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        await self.abort(attempt)  # A turn that was left running would share this one's updates.
        connection = await self._keeper.connection()
        turn = await connection.begin_turn(attempt.session_id, self._folder, prompt)
        while event := await turn.next_event():
            yield event
        yield await turn.end()

    async def abort(self, attempt: Attempt) -> None:
        if connection := self._keeper.current:
            await connection.stop_turn(attempt.session_id)

    async def grant(self, ask: Ask, answer: str) -> None:
        if connection := self._keeper.current:
            connection.decide(ask, "allow_once")

    async def refuse(self, ask: Ask, reason: str) -> None:
        if connection := self._keeper.current:
            connection.decide(ask, "reject_once", reason)

    async def sessions(self) -> list[Session]:
        return await (await self._keeper.connection()).sessions()

    async def history(self, session_id: str) -> list[Utterance]:
        return await (await self._keeper.connection()).history(session_id)

    async def delete_session(self, session_id: str) -> None:
        await (await self._keeper.connection()).delete_session(session_id)

    async def close(self) -> None:
        await self._keeper.close()

    @property
    def _command(self) -> Sequence[str]:
        return PRESETS.get(self._agent.command) or split_command(self._agent.command)

    @property
    def _is_opencode(self) -> bool:
        return any("opencode" in word for word in self._command)

    def _plan_launch(self) -> Launch:
        # `opencode acp` serves HTTP as well, and any command could be a script that runs it.
        variables = login()
        if self._is_opencode:
            # It never passes on a sub-agent's request for permission, and the turn hangs.
            variables |= asking_first(self._environment, task="deny")
        return Launch(self._command, self._agent.workspace, variables, piped=True)

    async def _connect(self, program: Program) -> "Connection":
        # The SDK takes a second to import, and every process that lists the types loads this module.
        await asyncio.to_thread(import_module, "acp")
        from agw_actors.backends.acp.connection import Connection

        connection = Connection(program, self._agent, self._workspaces)
        try:
            await connection.initialize()
        except BaseException:
            await connection.close()
            raise
        return connection
