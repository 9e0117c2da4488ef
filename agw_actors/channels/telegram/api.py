"""Calling the Bot API, with its failures in the channel protocol's terms."""

import json
import time
from contextlib import suppress
from email.utils import parsedate_to_datetime
from http import HTTPStatus
from typing import Any, TypeVar
from urllib.parse import quote

import aiohttp
import msgspec

from agw_actors.channels.http import Http, is_passing
from agw_actors.channels.protocol import CannotPost, SendError, TryAgain
from agw_actors.channels.telegram.settings import TelegramSettings
from agw_actors.domain.stream import File

T = TypeVar("T")

POLL_SECONDS = 25
_SHUT_OUT = ("chat not found", "not enough rights to send text", "topic_closed", "chat_write_forbidden")


class BadRequest(SendError):
    """Telegram will not take this call. It tells its reasons apart only in words."""

    def __init__(self, description: str, moved_to: int | None) -> None:
        super().__init__(f"Telegram: {description}")
        self.moved_to = moved_to  # The group's new id, if it has become a supergroup.

    def says(self, *words: str) -> bool:
        return any(each in str(self).lower() for each in words)


class Api:
    def __init__(self, settings: TelegramSettings) -> None:
        self.http = Http()
        self.calls = 0
        self.clock_lead = 0.0  # How far Telegram's clock is ahead of this machine's.
        self._url = settings.url
        self._bot = f"bot{quote(settings.token, safe=':')}"

    async def call(self, method: str, result_type: type[T], /, **parameters: Any) -> T:
        """A parameter that is None is left out, and one that is a `File` is uploaded."""
        self.calls += method != "getUpdates"
        given = {name: value for name, value in parameters.items() if value is not None}
        has_file = any(isinstance(value, File) for value in given.values())
        body = {"data": _form(given)} if has_file else {"json": given}
        async with self.http.request("POST", f"{self._url}/{self._bot}/{method}", **body) as response:
            self._note_clock(response)
            if response.status == HTTPStatus.REQUEST_ENTITY_TOO_LARGE:  # A proxy says it in HTML.
                raise SendError(f"it is too large for {self._url}")
            try:
                reply = json.loads(await response.read())
                if not reply["ok"]:
                    raise _refusal(response.status, reply)
                return msgspec.convert(reply["result"], result_type)
            except (ValueError, TypeError, KeyError):
                raise TryAgain(
                    f"{self._url} does not answer as Telegram does (HTTP {response.status})"
                ) from None

    async def download(self, file_path: str) -> bytes:
        return (await self.http.download(f"{self._url}/file/{self._bot}/{quote(file_path)}")).data

    def _note_clock(self, response: aiohttp.ClientResponse) -> None:
        with suppress(KeyError, ValueError):
            self.clock_lead = parsedate_to_datetime(response.headers["Date"]).timestamp() - time.time()


def _form(parameters: dict[str, Any]) -> aiohttp.FormData:
    form = aiohttp.FormData(quote_fields=False)  # Or a Chinese name would arrive percent-encoded.
    for name, value in parameters.items():
        if isinstance(value, File):
            form.add_field(name, value.data, filename=value.name, content_type=value.media_type)
        else:
            form.add_field(name, value if isinstance(value, str) else json.dumps(value))
    return form


def _refusal(status: int, reply: dict[str, Any]) -> SendError:
    description, hints = str(reply.get("description", status)), reply.get("parameters") or {}
    if is_passing(status):
        return TryAgain(f"Telegram: {description}", hints.get("retry_after"))
    if status in (HTTPStatus.UNAUTHORIZED, HTTPStatus.NOT_FOUND):
        return CannotPost("Telegram: the token is wrong or revoked; @BotFather gives a new one")
    if status == HTTPStatus.CONFLICT:
        return SendError(f"Telegram: another program takes this bot's messages ({description})")
    refusal = BadRequest(description, hints.get("migrate_to_chat_id"))
    return CannotPost(str(refusal)) if status == HTTPStatus.FORBIDDEN or refusal.says(*_SHUT_OUT) else refusal
