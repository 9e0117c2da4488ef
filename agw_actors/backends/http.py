"""HTTP for adapters: kept-alive connections, bounded reads, and failures in the protocol's terms."""

import ipaddress
import re
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import asynccontextmanager, contextmanager
from functools import cached_property, lru_cache
from typing import TypeVar

import aiohttp
import httpx
import msgspec
from httpx_aiohttp import HttpxAiohttpClient

from agw_actors.backends.protocol import BackendError, ConnectionLost, Unreachable

T = TypeVar("T")

MAX_BODY_BYTES = 32 * 2**20
CONNECT_SECONDS = 10
CALL_SECONDS = 30
# Many servers drop a connection that is idle for 5 s. A prompt sent just then would count as lost.
_LIMITS = httpx.Limits(max_connections=None, keepalive_expiry=4)
_ESCAPE = re.compile(rb"\\\\|\\ud[89ab]\w\w\\ud[c-f]\w\w|(?P<half>\\ud[89a-f]\w\w)", re.IGNORECASE)


class StatusError(BackendError):
    """The server answered, but not with success."""

    def __init__(self, message: str, status: int = 0) -> None:
        super().__init__(message)
        self.status = status


@contextmanager
def if_not_found(meaning: BackendError) -> Iterator[None]:
    """Raises what a 404 means on this route."""
    try:
        yield
    except StatusError as error:
        if error.status == httpx.codes.NOT_FOUND:
            raise meaning from error
        raise


class Server:
    """The HTTP server at an agent's endpoint."""

    def __init__(self, url: str, *, authorization: str = "") -> None:
        self.url = url
        # Uncompressed, because a small compressed read can unpack to any size.
        self._headers = httpx.Headers({"Accept": "*/*", "Accept-Encoding": "identity", "User-Agent": "agw"})
        if authorization:
            self._headers.update({b"Authorization": authorization.encode()})
        self._json_headers = httpx.Headers([*self._headers.raw, (b"Content-Type", b"application/json")])

    @cached_property
    def _client(self) -> httpx.AsyncClient:
        # `trust_env` is what brings in the operator's proxy variables.
        return HttpxAiohttpClient(limits=_LIMITS, trust_env=proxy_applies(self.url))

    @asynccontextmanager
    async def request(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        query: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        patience: float | None = CALL_SECONDS,
    ) -> AsyncIterator[httpx.Response]:
        """A successful response, its body unread. `patience` is the longest silence, in seconds."""
        try:
            response = await self._send(method, path, body, query, headers, patience)
            try:
                if not response.is_success:
                    raise await self._refusal(response)
                yield response
            finally:
                await response.aclose()
        except (httpx.TransportError, aiohttp.ClientError) as error:
            raise self._failure(error) from error

    async def close(self) -> None:
        if client := vars(self).pop("_client", None):
            await client.aclose()

    async def _send(
        self,
        method: str,
        path: str,
        body: object,
        query: Mapping[str, str] | None,
        headers: Mapping[str, str] | None,
        patience: float | None,
    ) -> httpx.Response:
        try:
            # Built here, since `build_request` would parse and merge the same defaults on every turn.
            request = httpx.Request(
                method,
                _parse(self.url + path),
                params=query or None,
                headers=self._headers if body is None else self._json_headers,
                content=body if isinstance(body, bytes | None) else msgspec.json.encode(body),
                extensions={"timeout": {"connect": CONNECT_SECONDS, "read": patience}},
            )
            if headers:
                request.headers.update(headers)
            return await self._client.send(request, stream=True)
        except (ValueError, httpx.InvalidURL) as error:
            raise BackendError(f"cannot make a request to {self.url}: {excerpt(str(error))}") from error

    async def _refusal(self, response: httpx.Response) -> StatusError:
        status = response.status_code
        if status == httpx.codes.UNAUTHORIZED:  # Its body may quote the key.
            return StatusError(f"{self.url} refused the key or password (HTTP 401)", status)
        detail = response.headers.get("location") or await anext(response.aiter_raw(4096), b"")
        return StatusError(f"{self.url} answered HTTP {status}: {excerpt(detail) or 'no detail'}", status)

    def _failure(self, error: Exception) -> BackendError:
        # httpx-aiohttp reports a dropped connection as `ConnectError` too, so ask the original.
        match cause := error.__cause__ if isinstance(error, httpx.TransportError) else error:
            case aiohttp.ClientProxyConnectionError() | aiohttp.ClientHttpProxyError():
                return Unreachable(f"the proxy did not connect to {self.url}")
            case aiohttp.ClientConnectorError(os_error=ConnectionRefusedError()):
                return Unreachable(f"nothing is running at {self.url} (connection refused)")
            case aiohttp.ClientConnectorError():
                return Unreachable(f"cannot connect to {self.url}: {excerpt(str(cause.os_error))}")
            case aiohttp.ConnectionTimeoutError():
                return Unreachable(f"cannot connect to {self.url} within {CONNECT_SECONDS} s")
            case aiohttp.SocketTimeoutError():
                return ConnectionLost(f"{self.url} stopped answering")
            case aiohttp.InvalidURL() | aiohttp.NonHttpUrlClientError():
                return BackendError(f"{self.url!r} is not an http:// or https:// address")
            case aiohttp.ClientResponseError():
                return BackendError(f"{self.url} did not answer in HTTP")
            case _:
                return ConnectionLost(f"the connection to {self.url} was lost")


async def read_body(response: httpx.Response) -> bytes:
    body = bytearray()
    async for chunk in response.aiter_raw():
        body += chunk
        check_size(len(body))
    return bytes(body)


def check_size(size: int) -> None:
    if size > MAX_BODY_BYTES:
        raise BackendError(f"the answer is larger than {MAX_BODY_BYTES // 2**20} MB")


def decode(raw: bytes, shape: type[T]) -> T:
    if b"\\ud" in raw:  # JavaScript cuts strings in the middle of an emoji, and msgspec refuses the half.
        raw = _ESCAPE.sub(lambda escape: rb"\ufffd" if escape["half"] else escape[0], raw)
    try:
        return msgspec.json.decode(raw, type=shape)
    except (msgspec.DecodeError, UnicodeDecodeError, RecursionError) as error:
        raise unexpected(raw) from error


def unexpected(raw: bytes) -> BackendError:
    return BackendError(f"the answer is not the expected JSON: {excerpt(raw) or 'it is empty'}")


def excerpt(text: str | bytes, limit: int = 300) -> str:
    """The start of something a backend sent, as one printable line."""
    start = text[: limit * 8]
    line = " ".join((start if isinstance(start, str) else start.decode(errors="replace")).split())
    return "".join(filter(str.isprintable, line[:limit])) + "…" * (len(line) > limit)


_parse = lru_cache(maxsize=256)(httpx.URL)


def proxy_applies(url: str) -> bool:
    return not _is_this_machine(_parse(url).host)


def _is_this_machine(host: str) -> bool:
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"
    return address.is_loopback or address.is_unspecified
