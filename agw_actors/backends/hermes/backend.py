import asyncio
from collections.abc import AsyncGenerator
from contextlib import aclosing
from http import HTTPStatus
from typing import Any, ClassVar

from agw_actors.backends.hermes import approvals
from agw_actors.backends.hermes.api import Api
from agw_actors.backends.hermes.conversation import run_request, utterances
from agw_actors.backends.hermes.receipts import Receipt, Receipts
from agw_actors.backends.hermes.turn import Turn
from agw_actors.backends.http import StatusError
from agw_actors.backends.inline import IMAGES
from agw_actors.backends.protocol import (
    Attempt,
    Disclosure,
    Host,
    Interrupted,
    NeverArrived,
    Session,
    Unreachable,
)
from agw_actors.domain.prompts import Prompt, Utterance
from agw_actors.domain.stream import Ask, BackendEvent
from agw_actors.domain.team import Agent, Traits

BUSY_SECONDS = 1  # What its `Retry-After` says.


class HermesBackend:
    settings: ClassVar[dict[str, str]] = {
        "endpoint": "http://127.0.0.1:8642",
        "api_key": "",
        "model": "",
        "workspace": "~/project",
    }
    traits: ClassVar[Traits] = Traits(
        keeps_sessions=True,
        runs_tools=True,
        needs=("endpoint", "api_key"),
        takes=IMAGES,
        # A request may hold 10 MB: the images in base64, and the history.
        largest_file=3_000_000,
        most_files=2,
        gives=("text", "tools", "usage"),
        asks=("permission",),
    )

    def __init__(self, agent: Agent, host: Host) -> None:
        self._api = Api(agent)
        self._receipts = Receipts(host.folder / "runs")
        self._model_choice = {"model": agent.model} if agent.model else {}
        self._starting: dict[str, asyncio.Task[Receipt]] = {}

    async def probe(self) -> None:
        await self._api.check_runs()

    async def disclose(self) -> Disclosure:
        """At best it asks about the commands that it finds risky itself. Its API tells no setting."""
        return Disclosure("partly")

    async def open_session(self, title: str) -> str:
        return await self._api.create_session(title)

    async def run(self, attempt: Attempt, prompt: Prompt) -> AsyncGenerator[BackendEvent, None]:
        # Hermes would run this beside a turn whose abort never got through.
        await self._stop(attempt.session_id)
        request = run_request(await self._api.messages(attempt.session_id), prompt) | self._model_choice
        receipt = await self._start_when_free(attempt, request)
        async with aclosing(self._turn(receipt).follow()) as events:
            async for event in events:
                yield event

    async def reattach(self, attempt: Attempt) -> AsyncGenerator[BackendEvent, None]:
        receipt = await self._receipt(attempt.session_id)
        if not receipt or receipt.attempt_key != attempt.key:
            raise NeverArrived("Hermes never received the prompt")
        if not receipt.run_id:
            raise Interrupted("Hermes did not say whether it started the turn")
        async with aclosing(self._turn(receipt).poll()) as events:
            async for event in events:
                yield event

    async def abort(self, attempt: Attempt) -> None:
        await self._stop(attempt.session_id)

    async def grant(self, ask: Ask, answer: str) -> None:
        await approvals.answer(self._api, ask, allow=True)

    async def refuse(self, ask: Ask, reason: str) -> None:
        await approvals.answer(self._api, ask, allow=False)

    async def sessions(self) -> list[Session]:
        return [
            Session(session.id, session.title or session.preview or "", session.last_active)
            for session in await self._api.sessions()
        ]

    async def history(self, session_id: str) -> list[Utterance]:
        return utterances((await self._api.messages(session_id)).data)

    async def delete_session(self, session_id: str) -> None:
        await self._stop(session_id)
        await self._api.delete_session(session_id)

    async def close(self) -> None:
        await asyncio.gather(*self._starting.values(), return_exceptions=True)
        await self._api.close()

    async def _start_when_free(self, attempt: Attempt, request: dict[str, Any]) -> Receipt:
        """Past its limit of concurrent runs, Hermes refuses one without starting it."""
        while True:
            # Shielded, because a run whose id is lost cannot be stopped.
            starting = self._starting[attempt.session_id] = asyncio.create_task(self._start(attempt, request))
            try:
                return await asyncio.shield(starting)
            except StatusError as error:
                if error.status != HTTPStatus.TOO_MANY_REQUESTS:
                    raise
            await asyncio.sleep(BUSY_SECONDS)

    async def _start(self, attempt: Attempt, request: dict[str, Any]) -> Receipt:
        receipt = Receipt(attempt.session_id, attempt.key)
        try:
            self._receipts.keep(receipt)
            receipt.run_id = await self._api.start(request)
            self._receipts.keep(receipt)
            return receipt
        except (Unreachable, StatusError):
            self._receipts.discard(attempt.session_id)
            raise
        finally:
            del self._starting[attempt.session_id]

    async def _stop(self, session_id: str) -> None:
        if (receipt := await self._receipt(session_id)) and receipt.run_id and not receipt.over:
            await self._turn(receipt).stop()
        self._receipts.discard(session_id)

    async def _receipt(self, session_id: str) -> Receipt | None:
        if starting := self._starting.get(session_id):
            await asyncio.wait([starting])
        return self._receipts.latest(session_id)

    def _turn(self, receipt: Receipt) -> Turn:
        return Turn(self._api, self._receipts, receipt)
