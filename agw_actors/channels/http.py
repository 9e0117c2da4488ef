"""HTTP for adapters, with its failures in the channel protocol's terms."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from http import HTTPStatus
from typing import Any
from urllib.parse import unquote, urlsplit

import aiohttp

from agw_actors.channels.protocol import SendError, TryAgain
from agw_actors.domain.attachments import LARGEST_FILE
from agw_actors.domain.stream import File

# A long poll is silent for up to 35 s.
_TIMEOUT = aiohttp.ClientTimeout(total=300, sock_connect=10, sock_read=45)


class Http:
    def __init__(self) -> None:
        self._kept: aiohttp.ClientSession | None = None

    @asynccontextmanager
    async def keeping_connections(self) -> AsyncIterator[None]:
        """Outside this, each request opens a connection of its own."""
        async with self._session() as self._kept:
            try:
                yield
            finally:
                self._kept = None

    @asynccontextmanager
    async def request(self, method: str, url: str, **options: Any) -> AsyncIterator[aiohttp.ClientResponse]:
        try:
            async with self._session() as session, session.request(method, url, **options) as response:
                yield response
        except (aiohttp.ClientError, TimeoutError) as error:
            # Not the error's own words, which may hold the whole address, and with it a token.
            raise TryAgain(f"{urlsplit(url).netloc} cannot be reached ({type(error).__name__})") from None

    async def download(self, url: str) -> File:
        """Under the name that the server gives it, if any."""
        async with self.request("GET", url) as response:
            check_status(response, "the download")
            data = bytearray()
            async for chunk in response.content.iter_any():
                data += chunk
                if len(data) > LARGEST_FILE:
                    raise SendError(f"it is larger than the limit of {LARGEST_FILE // 1_000_000} MB")
            name = response.content_disposition and response.content_disposition.filename
            return File(unquote(name or ""), response.content_type, bytes(data))

    @asynccontextmanager
    async def _session(self) -> AsyncIterator[aiohttp.ClientSession]:
        if self._kept:
            yield self._kept
        else:
            async with aiohttp.ClientSession(timeout=_TIMEOUT, trust_env=True) as session:
                yield session


def is_passing(status: int) -> bool:
    return status == HTTPStatus.TOO_MANY_REQUESTS or status >= HTTPStatus.INTERNAL_SERVER_ERROR


def check_status(response: aiohttp.ClientResponse, what: str) -> None:
    if not response.ok:
        raise (TryAgain if is_passing(response.status) else SendError)(
            f"{what} failed (HTTP {response.status})"
        )
