"""The calls between AGW and one run of an ACP program."""

import asyncio
from collections import defaultdict
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from datetime import datetime
from typing import cast

import acp
from acp import schema
from pydantic import ValidationError

from agw_actors.backends.acp import content
from agw_actors.backends.acp.inbox import Inbox
from agw_actors.backends.acp.meter import Meter
from agw_actors.backends.acp.turn import Decision, Turn
from agw_actors.backends.acp.workspaces import Workspaces
from agw_actors.backends.http import excerpt
from agw_actors.backends.programs import Program
from agw_actors.backends.protocol import BackendError, Interrupted, Session, SessionGone, Unreachable
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, End
from agw_actors.domain.team import Agent

CANCEL_SECONDS = 10.0  # The core gives an abort 15.
_CANCEL_AGAIN_SECONDS = 0.5  # A cancel that overtakes its prompt is lost.
_HERMES_ASK_SECONDS = 60
# Codex's, and that of Claude Code, Gemini CLI, Qwen Code and Hermes.
_ASKING_MODES = ("read-only", "default")
_LOGIN_NEEDED = acp.RequestError.auth_required().code


class Connection:
    def __init__(self, program: Program, agent: Agent, workspaces: Workspaces) -> None:
        self._workspaces = workspaces
        self._program = program
        self._workspace, self._model = agent.workspace, agent.model
        self._inbox = Inbox()
        self._peer = acp.connect_to_agent(
            cast(acp.Client, self._inbox),
            program.process.stdin,
            program.process.stdout,
            observers=[self._inbox.observe],
        )
        self._can = schema.AgentCapabilities()
        self._is_hermes = False
        # Updates do not say whether they are a replay or a turn's, so the two must not overlap.
        self._locks: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)

    @property
    def _sessions_can(self) -> schema.SessionCapabilities:
        return self._can.session_capabilities or schema.SessionCapabilities()

    async def initialize(self) -> None:
        async with self._calling():
            greeting = await self._peer.initialize(protocol_version=acp.PROTOCOL_VERSION)
        self._can = greeting.agent_capabilities or self._can
        self._is_hermes = bool(greeting.agent_info and "hermes" in greeting.agent_info.name.lower())
        self._inbox.ask_seconds = _HERMES_ASK_SECONDS if self._is_hermes else None

    async def close(self) -> None:
        with suppress(ConnectionError):
            await self._peer.close()

    async def open_session(self, workspace: str) -> str:
        async with self._calling():
            session = await self._peer.new_session(cwd=workspace, mcp_servers=[])
        self._workspaces.note(session.session_id, workspace)
        await self._adopt(session.session_id, session.modes, new=True)
        return session.session_id

    async def begin_turn(self, session_id: str, workspace: str, prompt: Prompt) -> Turn:
        takes_images = bool(self._can.prompt_capabilities and self._can.prompt_capabilities.image)
        blocks = content.prompt_blocks(prompt, takes_images=takes_images)
        async with self._locks[session_id]:
            if restored := session_id not in self._inbox.meters:
                await self._restore(session_id, workspace)
            turn = Turn(lambda turn: self._converse(turn, session_id, blocks, restored=restored))
            self._inbox.turns[session_id] = turn
            return turn

    def decide(self, ask: Ask, decision: Decision, reason: str = "") -> None:
        for turn in self._inbox.turns.values():
            turn.decide(ask.id, decision, reason)

    async def stop_turn(self, session_id: str) -> None:
        """Ends the whole program if it does not stop."""
        if not (turn := self._inbox.turns.get(session_id)):
            return
        turn.stop_asking()
        try:
            async with asyncio.timeout(CANCEL_SECONDS):
                while not turn.task.done():
                    await self._peer.cancel(session_id=session_id)
                    await asyncio.wait([turn.task], timeout=_CANCEL_AGAIN_SECONDS)
        except (TimeoutError, ConnectionError):
            await self._program.end()

    async def sessions(self) -> list[Session]:
        if not self._sessions_can.list:
            return [Session(session_id) for session_id in self._inbox.meters]
        sessions: list[Session] = []
        cursor = None
        async with self._calling():
            while True:
                page = await self._peer.list_sessions(cwd=self._workspace, cursor=cursor)
                sessions += map(_session, page.sessions)
                if not (page.sessions and (cursor := page.next_cursor)):
                    return sessions

    async def history(self, session_id: str) -> list[Utterance]:
        if not self._can.load_session:
            raise BackendError(f"{self._program.name} cannot show a session's history")
        async with self._locks[session_id]:
            if session_id in self._inbox.turns:
                raise BackendError(f"{self._program.name} cannot show a session's history during a turn")
            with self._inbox.replay(session_id) as history:
                async with self._calling(refusal=SessionGone):
                    await self._peer.load_session(cwd=self._workspace, session_id=session_id, mcp_servers=[])
        return history

    async def delete_session(self, session_id: str) -> None:
        if not self._sessions_can.delete:
            raise BackendError(f"{self._program.name} cannot delete sessions")
        await self.stop_turn(session_id)
        async with self._calling(refusal=SessionGone):
            await self._peer.delete_session(session_id=session_id)
        self._inbox.meters.pop(session_id, None)

    async def _restore(self, session_id: str, workspace: str) -> None:
        """A session of an earlier process. What loading replays is dropped, since no turn is listening."""
        self._workspaces.check(session_id, workspace)
        if not (self._sessions_can.resume or self._can.load_session):
            raise SessionGone(f"{self._program.name} keeps no sessions across its restarts")
        restore = self._peer.resume_session if self._sessions_can.resume else self._peer.load_session
        async with self._calling(refusal=SessionGone):
            restored = await restore(cwd=workspace, session_id=session_id, mcp_servers=[])
        await self._adopt(session_id, restored.modes if restored else None, new=False)

    async def _adopt(self, session_id: str, modes: schema.SessionModeState | None, *, new: bool) -> None:
        if modes and modes.current_mode_id != (asking := _asking_mode(modes)):
            async with self._calling(about=f"the mode {asking}: "):
                await self._peer.set_session_mode(session_id=session_id, mode_id=asking)
        if self._model:
            async with self._calling(about=f"the model {self._model}: "):
                await self._peer.set_config_option(
                    config_id="model", session_id=session_id, value=self._model
                )
        self._inbox.meters[session_id] = Meter(new_session=new, tokens_add_up=self._is_hermes)

    async def _converse(
        self, turn: Turn, session_id: str, blocks: list[content.Block], *, restored: bool
    ) -> End | BackendError:
        """A failure is returned, since nobody may be left to catch it."""
        meter = self._inbox.meters[session_id]
        meter.begin_turn()
        try:
            async with self._calling(death=Interrupted):
                answer = await self._peer.prompt(session_id=session_id, prompt=blocks)
                # A refusal has no place for its reason, and OpenCode ends the turn at one without a word.
                if answer.stop_reason == "end_turn" and (reason := turn.take_untold_reason()):
                    told = schema.TextContentBlock(type="text", text=f"[AGW] That was not allowed. {reason}")
                    answer = await self._peer.prompt(session_id=session_id, prompt=[told])
        except BackendError as error:
            return error
        finally:
            del self._inbox.turns[session_id]
        # Hermes restores a session that it does not know, and then refuses its prompts.
        if restored and answer.stop_reason == "refusal" and turn.silent:
            del self._inbox.meters[session_id]
            return SessionGone(f"{self._program.name} no longer has the session")
        end = turn.conclude(answer.stop_reason, meter.end_turn(turn.reported_usage))
        # It also tells a model's failure as if it were an answer, but one with no usage.
        if self._is_hermes and end.outcome == "completed" and turn.reported_usage is None:
            return End("failed", "", f"the model failed: {excerpt(end.text)}")
        return end

    @asynccontextmanager
    async def _calling(
        self,
        about: str = "",
        *,
        refusal: type[BackendError] = BackendError,
        death: type[BackendError] = Unreachable,
    ) -> AsyncIterator[None]:
        name = self._program.name
        try:
            yield
        except ConnectionError as error:
            await self._program.end()
            raise death(f"{name} exited") from error
        except acp.RequestError as error:
            if error.code == _LOGIN_NEEDED:
                raise BackendError(f"{name} is not logged in: {excerpt(str(error))}") from error
            details = error.data.get("details", "") if isinstance(error.data, dict) else ""
            raise refusal(about + excerpt(f"{error} {details}")) from error
        except ValidationError as error:
            raise BackendError(f"{name} does not answer in the Agent Client Protocol") from error


def _asking_mode(modes: schema.SessionModeState) -> str:
    offered = {mode.id for mode in modes.available_modes}
    return next((mode for mode in _ASKING_MODES if mode in offered), modes.current_mode_id)


def _session(info: schema.SessionInfo) -> Session:
    try:
        updated_at = datetime.fromisoformat(info.updated_at or "").timestamp()
    except ValueError:
        updated_at = None
    return Session(info.session_id, info.title or "", updated_at)
