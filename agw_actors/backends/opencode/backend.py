from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from copy import copy
from typing import Any, ClassVar, Self

from msgspec.structs import replace

from agw_actors.backends import inline
from agw_actors.backends.opencode.api import Api
from agw_actors.backends.opencode.outcome import PART_SEPARATOR
from agw_actors.backends.opencode.permissions import asks_first
from agw_actors.backends.opencode.server import AtEndpoint, Managed
from agw_actors.backends.opencode.turn import Turn, stop_session
from agw_actors.backends.protocol import (
    Attempt,
    BackendError,
    ConnectionLost,
    Disclosure,
    Host,
    Session,
    SessionGone,
    Unreachable,
)
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, BackendEvent
from agw_actors.domain.team import Agent, Traits


class OpenCodeBackend:
    settings: ClassVar[dict[str, str]] = {
        "workspace": "~/project",
        "isolation": "",
        "model": "provider/model",
        "endpoint": "http://127.0.0.1:4096",
        "user_name": "opencode",
        "password": "",
        "command": "opencode",
    }
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=True,
        runs_tools=True,
        works_anywhere=True,
        takes=inline.TAKES,
        gives=("text", "reasoning", "tools", "usage", "cost"),
        asks=("permission", "question"),
        hears_reasons=True,
    )

    @classmethod
    def traits_for(cls, agent: Agent) -> Traits:
        return replace(cls.traits, starts_program=not agent.endpoint)

    def __init__(self, agent: Agent, host: Host) -> None:
        self._server = AtEndpoint(agent) if agent.endpoint else Managed(agent, host)
        self._model = agent.model
        self._folder = ""

    def in_folder(self, folder: str) -> Self:
        moved = copy(self)
        moved._folder = folder
        return moved

    async def probe(self) -> None:
        self._model_choice()
        api = await self._here(await self._server.probe())
        await api.check_health()
        await api.check_workspace()
        if self._model and self._model not in await api.models():
            raise BackendError(f"OpenCode has no model {self._model}; `opencode models` lists those it has")

    async def disclose(self) -> Disclosure:
        api = await self._api()
        rule_sets = [agent.permission for agent in await api.agents() if not agent.hidden]
        return Disclosure(asks_first(rule_sets), await api.workspace(), api.url)

    async def open_session(self, title: str) -> str:
        api = await self._api()
        return (await api.create_session(title)).id

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        api = await self._api()
        turn = Turn(api, attempt)
        message = {
            "messageID": turn.prompt_id,
            # With ids of its own, a message that is sent again replaces itself instead of doubling.
            "parts": [{"id": f"prt_{attempt.key}{n:02}", **part} for n, part in enumerate(_parts(prompt))],
            "system": prompt.briefing,  # It lasts for one turn.
            **self._model_choice(),
        }
        sent = False
        try:
            stream = await api.events()
            if not stream.saw_going_idle(attempt.session_id):
                await _make_ready(api, attempt.session_id)
            with stream.subscribe() as subscription:
                await api.prompt(attempt.session_id, message)
                sent = True
                async with aclosing(turn.follow(subscription)) as events:
                    async for event in events:
                        yield event
        except Unreachable as error:
            if sent:  # It was a later call that found nobody; the prompt did arrive.
                raise ConnectionLost(str(error)) from error
            raise

    async def reattach(self, attempt: Attempt) -> AsyncGenerator[BackendEvent, None]:
        api = await self._api()
        turn = Turn(api, attempt)
        with (await api.events()).subscribe() as subscription:
            await _check_session(api, attempt.session_id)
            for event in await turn.catch_up():
                yield event
            async with aclosing(turn.follow(subscription)) as events:
                async for event in events:
                    yield event

    async def abort(self, attempt: Attempt) -> None:
        if not (api := self._server.current):  # The turn died with the program.
            return
        with suppress(SessionGone):
            api = api.beside((await api.session(attempt.session_id)).directory)
            await Turn(api, attempt).wait_for_start()
            await stop_session(api, attempt.session_id)

    async def grant(self, ask: Ask, answer: str) -> None:
        if self._server.current:
            api = await self._here(self._server.current)
            await (api.answer(ask, answer) if ask.kind == "question" else api.allow(ask))

    async def refuse(self, ask: Ask, reason: str) -> None:
        if self._server.current:
            api = await self._here(self._server.current)
            await api.reject(ask, reason)

    async def sessions(self) -> list[Session]:
        api = await self._api()
        return [Session(kept.id, kept.title, kept.time.updated / 1000) for kept in await api.sessions()]

    async def history(self, session_id: str) -> list[Utterance]:
        api = await self._api()
        await _check_session(api, session_id)
        return [
            Utterance("assistant" if message.info.answers else "user", PART_SEPARATOR.join(message.texts))
            for message in await api.messages_since(session_id, 0)
            if message.texts and (message.info.answers or message.info.role == "user")
        ]

    async def delete_session(self, session_id: str) -> None:
        api = await self._api()
        await _make_ready(api, session_id)
        await api.delete_session(session_id)

    async def close(self) -> None:
        await self._server.close()

    async def _api(self) -> Api:
        return await self._here(await self._server.connection())

    async def _here(self, api: Api) -> Api:
        return await api.in_folder(self._folder) if self._folder else api

    def _model_choice(self) -> dict[str, Any]:
        if not self._model:
            return {}
        provider, _, model = self._model.partition("/")
        if not (provider and model):
            raise BackendError(f"the model must be written as provider/model, not {self._model!r}")
        return {"model": {"providerID": provider, "modelID": model}}


def _parts(prompt: Prompt) -> list[dict[str, str]]:
    """Only images go as files: a type that the model refuses would fail every later turn too."""
    images = [
        {"type": "file", "mime": image.media_type, "filename": image.name, "url": inline.data_url(image)}
        for image in inline.images(prompt.files)
    ]
    return [{"type": "text", "text": inline.with_text_files(prompt.text, prompt.files)}, *images]


async def _make_ready(api: Api, session_id: str) -> None:
    await _check_session(api, session_id)
    # A turn whose abort never got through would swallow this prompt and answer both at once.
    if session_id in await api.busy_sessions():
        await stop_session(api, session_id)


async def _check_session(api: Api, session_id: str) -> None:
    """A session stays in the directory where it was made, and is silent when watched from another."""
    session = await api.session(session_id)
    if session.directory != await api.workspace():
        raise SessionGone(f"the session belongs to another workspace, {session.directory}")
