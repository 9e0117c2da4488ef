from collections.abc import AsyncGenerator
from contextlib import AbstractContextManager, aclosing, nullcontext, suppress
from typing import ClassVar
from uuid import uuid4

from agw_actors.backends.nanobot.answer import utterances
from agw_actors.backends.nanobot.api import Api
from agw_actors.backends.nanobot.chat import Chat, attached
from agw_actors.backends.nanobot.marks import Marks
from agw_actors.backends.nanobot.turn import Turn
from agw_actors.backends.nanobot.wire import SESSION_PREFIX
from agw_actors.backends.protocol import Attempt, Host, NeverArrived, Session, SessionGone
from agw_actors.domain.prompts import FOR_YOU, Prompt, Utterance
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
_CANCELLED = "[The last message was cancelled. Do not carry on with it.]"


class NanobotBackend:
    settings: ClassVar[dict[str, str]] = {
        "endpoint": "ws://127.0.0.1:8765",
        "api_key": "",
        "workspace": "~/.nanobot/workspace",
    }
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=True,
        runs_tools=True,
        needs=("endpoint", "api_key"),
        takes=_MEDIA_TYPES,
        largest_file=6 * 2**20,
        most_files=4,
        largest_prompt=64 * 1024,
        gives=("text", "reasoning", "tools", "files", "usage"),
    )

    def __init__(self, agent: Agent, host: Host) -> None:
        self._api = Api(agent)
        # nanobot makes a session on its first message, so a new one looks like one that is gone.
        self._unused = Marks(host.folder / "unused-sessions")
        # It joins a stopped prompt to the next, and its model would carry out both.
        self._stopped = Marks(host.folder / "stopped-sessions")
        self._dropped = Marks(host.folder / "dropped-turns")

    async def probe(self) -> None:
        await self._api.bootstrap()
        await self._api.socket()

    async def open_session(self, title: str) -> str:
        self._unused.add(session_id := f"agw-{uuid4().hex}", title)
        return session_id

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        async with attached(self._api, attempt.session_id) as chat:
            await self._make_ready(chat)
            # It refuses an empty file.
            media = [await self._api.upload(file, chat.socket.upload) for file in prompt.files if file.data]
            await chat.say(attempt.key, _content(prompt, after_stop=chat.id in self._stopped), media)
            async with aclosing(Turn(self._api, chat, attempt.key).follow()) as events:
                first = await anext(events)
                self._unmark(chat.id)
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
                await self._stop(chat)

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
        unused = [Session(session_id, title) for session_id, title in self._unused.notes().items()]
        return list({session.id: session for session in (*unused, *stored)}.values())

    async def history(self, session_id: str) -> list[Utterance]:
        with self._unless_unused(session_id):
            return utterances(await self._api.thread(session_id))
        return []

    async def delete_session(self, session_id: str) -> None:
        with self._unless_unused(session_id):
            await self._api.delete(session_id)
        self._unmark(session_id)
        self._dropped.discard(session_id)

    async def close(self) -> None:
        await self._api.close()

    async def _make_ready(self, chat: Chat) -> None:
        # Given a chat that it does not know, nanobot would start an empty session without a word.
        if not (chat.is_stored or chat.id in self._unused):
            raise SessionGone("nanobot no longer has the session")
        # A turn whose abort never got through would swallow this prompt.
        if chat.live_turn is not None and chat.live_turn != self._dropped.notes().get(chat.id):
            await self._stop(chat)

    async def _stop(self, chat: Chat) -> None:
        if await chat.stop():
            self._stopped.add(chat.id)
        if chat.live_turn:
            self._dropped.add(chat.id, chat.live_turn)

    def _unmark(self, session_id: str) -> None:
        self._unused.discard(session_id)
        self._stopped.discard(session_id)

    def _unless_unused(self, session_id: str) -> AbstractContextManager[None, bool | None]:
        return suppress(SessionGone) if session_id in self._unused else nullcontext()


def _content(prompt: Prompt, *, after_stop: bool) -> str:
    """Never starts with a slash, which would run as a command."""
    text = prompt.text_with_briefing
    if text.lstrip().startswith("/") or (after_stop and FOR_YOU not in text):
        text = f"{FOR_YOU}\n{text}"
    return f"{_CANCELLED}\n{text}" if after_stop else text
