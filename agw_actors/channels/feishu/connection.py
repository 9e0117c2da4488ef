"""One long connection. The SDK connects, reads frames, joins split events and pings.

Its client has no way to stop, ignores missing pongs and keeps its event loop in a module global, so this
module gives it a loop on a thread of its own and drives it through its private methods.
"""

import asyncio
import base64
import logging
import threading
import time
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from http import HTTPStatus
from typing import Any, NoReturn, TypeVar

from lark_oapi import LogLevel
from lark_oapi.ws import client as sdk
from websockets import ConnectionClosed

from agw_actors.channels.feishu.discovery import Denied, Endpoint

log = logging.getLogger(__name__)

_CLOSE_TIMEOUT = 1.0
_EVENTS_AT_ONCE = 256
_LARGEST_FRAME = 8_000_000

Result = TypeVar("Result")
Answer = dict[str, Any] | None  # To a click.

sdk.loop = asyncio.new_event_loop()
threading.Thread(target=sdk.loop.run_forever, name="feishu-connection", daemon=True).start()
# By default a frame of over 1 MiB drops the connection, each time that it is delivered.
sdk._ws_connect_kwargs = lambda _: {"proxy": None, "max_size": _LARGEST_FRAME}
sdk.logger.handlers.clear()  # Its own handler prints to stdout.
logging.getLogger("websockets.client").setLevel(logging.INFO)  # At DEBUG it logs the socket's address.


async def _run_on(loop: asyncio.AbstractEventLoop, work: Coroutine[Any, Any, Result]) -> Result:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, loop))


class _Client(sdk.Client):  # type: ignore[misc]
    """Lives on the SDK's loop, and connects once."""

    _ping_interval: float

    def __init__(self, endpoint: Endpoint, on_event: Callable[[bytes], Awaitable[Answer]]) -> None:
        super().__init__("", "", LogLevel.WARNING, auto_reconnect=False)
        self._on_event = on_event
        self._acknowledging: set[asyncio.Task[None]] = set()
        self._url = endpoint.url
        self._set_ping_interval(endpoint.timings and endpoint.timings.ping_interval)
        self._pulse: asyncio.Queue[bool] = asyncio.Queue()  # True for a pong, False for the end.

    async def open(self) -> None:
        try:
            await self._connect()
        except sdk.ClientException as error:
            raise Denied(f"Feishu: the connection was refused ({error})") from None
        except Exception as error:
            # Only its type: its message may quote the address.
            raise ConnectionError(f"Feishu's socket did not open ({type(error).__name__})") from None

    async def hold(self, on_pong: Callable[[], None]) -> NoReturn:
        pinging = asyncio.create_task(self._ping_loop())
        try:
            while True:
                async with asyncio.timeout(2 * self._ping_interval):
                    if not await self._pulse.get():
                        raise ConnectionError("the connection to Feishu closed")
                on_pong()
        except TimeoutError:
            raise ConnectionError("Feishu stopped answering pings") from None
        finally:
            pinging.cancel()

    async def close(self) -> None:
        self._cache._cron.cancel()
        if self._conn is not None:
            self._conn.close_timeout = _CLOSE_TIMEOUT
            await self._conn.close()

    def _get_conn_url(self) -> str:
        return self._url

    def _configure(self, conf: Any) -> None:
        self._set_ping_interval(conf.PingInterval)

    def _set_ping_interval(self, seconds: object) -> None:
        if isinstance(seconds, int | float) and seconds > 0:
            self._ping_interval = seconds

    async def _handle_control_frame(self, frame: Any) -> None:
        if sdk._get_by_key(frame.headers, "type") == "pong":
            self._pulse.put_nowait(True)
        await super()._handle_control_frame(frame)

    async def _receive_message_loop(self) -> None:
        try:
            while True:
                await self._handle_message(await self._conn.recv())
        except ConnectionClosed:
            self._pulse.put_nowait(False)

    async def _handle_data_frame(self, frame: Any) -> None:
        """The SDK handles one event at a time, which in a burst costs each a commit of its own."""
        headers = {header.key: header.value for header in frame.headers}
        payload, parts = frame.payload, int(headers["sum"])
        if parts > 1:
            payload = self._combine(headers["message_id"], parts, int(headers["seq"]), payload)
        if payload is None or headers["type"] != "event":
            return
        if len(self._acknowledging) >= _EVENTS_AT_ONCE:
            await asyncio.wait(self._acknowledging, return_when=asyncio.FIRST_COMPLETED)
        task = asyncio.create_task(self._acknowledge(frame, self._on_event(payload)))
        self._acknowledging.add(task)
        task.add_done_callback(self._acknowledging.discard)

    async def _acknowledge(self, frame: Any, handling: Awaitable[Answer]) -> None:
        began, response = time.monotonic(), sdk.Response(code=HTTPStatus.OK)
        try:
            if answer := await handling:
                response.data = base64.b64encode(sdk.JSON.marshal(answer).encode())
        except Exception as error:
            log.warning("An event was not stored, and Feishu is asked to send it again: %r", error)
            response = sdk.Response(code=HTTPStatus.INTERNAL_SERVER_ERROR)
        frame.headers.add(key="biz_rt", value=str(int((time.monotonic() - began) * 1000)))
        frame.payload = sdk.JSON.marshal(response).encode()
        with suppress(ConnectionClosed):
            await self._conn.send(frame.SerializeToString())


class Connection:
    """`on_event` runs on the caller's loop. If it raises, the event is acknowledged as failed."""

    def __init__(
        self,
        endpoint: Endpoint,
        on_event: Callable[[bytes], Coroutine[Any, Any, Answer]],
        on_pong: Callable[[], None],
    ) -> None:
        self._endpoint = endpoint
        self._on_event = on_event
        self._on_pong = on_pong
        self._host = asyncio.get_running_loop()
        self._closing = False
        self._client: _Client | None = None

    async def run(self, on_open: Callable[[], None]) -> NoReturn:
        """Raises when the connection ends. However it ends, the socket is closed by then."""
        try:
            client = await _run_on(sdk.loop, self._open())
            on_open()
            await _run_on(sdk.loop, client.hold(self._on_pong))
        finally:
            self._closing = True
            await asyncio.shield(_run_on(sdk.loop, self._close()))

    async def _open(self) -> _Client:
        self._client = _Client(self._endpoint, self._handle)
        await self._client.open()
        return self._client

    async def _close(self) -> None:
        if self._client is not None:
            await self._client.close()

    async def _handle(self, event: bytes) -> Answer:
        if self._closing:
            raise ConnectionError("the connection is closing")
        return await _run_on(self._host, self._on_event(event))
