from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from typing import ClassVar

from agw_actors.backends.nanobot.answer import utterances
from agw_actors.backends.nanobot.api import Api
from agw_actors.backends.nanobot.chat import Chat, attached
from agw_actors.backends.nanobot.turn import Turn
from agw_actors.backends.nanobot.unused import UnusedSessions
from agw_actors.backends.nanobot.wire import SESSION_PREFIX
from agw_actors.backends.protocol import Attempt, Host, NeverArrived, Session, SessionGone
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import BackendEvent
from agw_actors.domain.team import Agent, Traits

# It refuses the whole message over a file of any other type.
_MEDIA_TYPES = (
    *(f"image/{kind}" for kind in ("png", "jpeg", "webp", "gif")),
    *(f"text/{kind}" for kind in ("plain", "markdown", "csv", "html", "xml", "yaml")),
    *(f"application/{kind}" for kind in ("pdf", "json", "xml", "yaml", "toml")),
    *(
        f"application/vnd.openxmlformats-officedocument.{kind}"
        for kind in ("wordprocessingml.document", "spreadsheetml.sheet", "presentationml.presentation")
    ),
)


class NanobotBackend:
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=True,
        runs_tools=True,
        needs=("endpoint", "api_key"),
        takes=_MEDIA_TYPES,
        largest_file=6 * 2**20,
        most_files=4,
        gives=("text", "reasoning", "tools", "files", "usage"),
    )

    def __init__(self, agent: Agent, host: Host) -> None:
        self._api = Api(agent)
        self._unused = UnusedSessions(host.folder / "unused-sessions")

    async def probe(self) -> None:
        await self._api.bootstrap()
        await self._api.socket()

    async def open_session(self, title: str) -> str:
        return self._unused.add(title)

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        async with attached(self._api, attempt.session_id) as chat:
            await self._make_ready(chat)
            # It refuses an empty file.
            media = [await self._api.upload(file, chat.socket.upload) for file in prompt.files if file.data]
            await chat.say(attempt.key, _never_a_command(prompt.text_with_briefing), media)
            async with aclosing(Turn(self._api, chat, attempt.key).follow()) as events:
                first = await anext(events)
                self._unused.discard(chat.id)
                yield first
                async for event in events:
                    yield event

    async def reattach(self, attempt: Attempt) -> AsyncGenerator[BackendEvent, None]:
        async with attached(self._api, attempt.session_id) as chat:
            if chat.id in self._unused and not chat.is_stored:
                raise NeverArrived("nanobot never received the prompt")
            self._unused.discard(chat.id)
            async with aclosing(Turn(self._api, chat, attempt.key).catch_up()) as events:
                async for event in events:
                    yield event

    async def abort(self, attempt: Attempt) -> None:
        with suppress(SessionGone):
            async with attached(self._api, attempt.session_id) as chat:
                await chat.stop()

    async def sessions(self) -> list[Session]:
        stored = [
            Session(
                session.key.removeprefix(SESSION_PREFIX),
                session.title or session.preview or "",
                session.updated_at.timestamp() if session.updated_at else None,
            )
            for session in await self._api.sessions()
            if session.key.startswith(SESSION_PREFIX)
        ]
        return list({session.id: session for session in (*self._unused.all(), *stored)}.values())

    async def history(self, session_id: str) -> list[Utterance]:
        return [] if session_id in self._unused else utterances(await self._api.thread(session_id))

    async def delete_session(self, session_id: str) -> None:
        try:
            await self._api.delete(session_id)
        except SessionGone:
            if session_id not in self._unused:
                raise
        self._unused.discard(session_id)

    async def close(self) -> None:
        await self._api.close()

    async def _make_ready(self, chat: Chat) -> None:
        # Given a chat that it does not know, nanobot would start an empty session without a word.
        if not (chat.is_stored or chat.id in self._unused):
            raise SessionGone("nanobot no longer has the session")
        # A turn whose abort never got through would swallow this prompt.
        await chat.stop()


def _never_a_command(text: str) -> str:
    return f"[user] {text}" if text.lstrip().startswith("/") else text
