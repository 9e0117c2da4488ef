"""One long connection. The SDK reads frames, joins split events, pings and acknowledges.

Its client has no way to stop, ignores missing pongs and keeps its event loop in a module global, so this
module gives it a loop on a thread of its own and drives it through its private methods.
"""

import asyncio
import logging
import threading
from collections.abc import Callable, Coroutine
from types import SimpleNamespace
from typing import Any, NoReturn, TypeVar

from lark_oapi import LogLevel
from lark_oapi.ws import client as sdk
from websockets import ConnectionClosed

from agw_actors.channels.feishu.discovery import Denied, Endpoint

_CLOSE_TIMEOUT = 1.0

Result = TypeVar("Result")

sdk.loop = asyncio.new_event_loop()
threading.Thread(target=sdk.loop.run_forever, name="feishu-connection", daemon=True).start()
sdk.logger.handlers.clear()  # Its own handler prints to stdout.
logging.getLogger("websockets.client").setLevel(logging.INFO)  # At DEBUG it logs the socket's address.


async def _on_sdk_loop(work: Coroutine[Any, Any, Result]) -> Result:
    return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(work, sdk.loop))


class _Client(sdk.Client):  # type: ignore[misc]
    """Lives on the SDK's loop, and connects once."""

    _ping_interval: float

    def __init__(self, endpoint: Endpoint, on_event: Callable[[bytes], None]) -> None:
        # In place of the SDK's dispatcher, which fails every event of a type that it was not told about.
        dispatcher = SimpleNamespace(_do_without_validation=on_event)
        super().__init__("", "", LogLevel.WARNING, dispatcher, auto_reconnect=False)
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

    async def hold(self) -> NoReturn:
        pinging = asyncio.create_task(self._ping_loop())
        try:
            while True:
                async with asyncio.timeout(2 * self._ping_interval):
                    if not await self._pulse.get():
                        raise ConnectionError("the connection to Feishu closed")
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
        # Handlers block the loop anyway. Taking frames one at a time bounds how many wait in memory.
        try:
            while True:
                await self._handle_message(await self._conn.recv())
        except ConnectionClosed:
            self._pulse.put_nowait(False)


class Connection:
    """`on_event` runs on the SDK's thread. If it raises, the event is acknowledged as failed."""

    def __init__(self, endpoint: Endpoint, on_event: Callable[[bytes], None]) -> None:
        self._endpoint = endpoint
        self._on_event = on_event
        self._closing = False
        self._client: _Client | None = None

    async def run(self, on_open: Callable[[], None]) -> NoReturn:
        """Raises when the connection ends. However it ends, the socket is closed by then."""
        try:
            client = await _on_sdk_loop(self._open())
            on_open()
            await _on_sdk_loop(client.hold())
        finally:
            self._closing = True
            await asyncio.shield(_on_sdk_loop(self._close()))

    async def _open(self) -> _Client:
        self._client = _Client(self._endpoint, self._handle)
        await self._client.open()
        return self._client

    async def _close(self) -> None:
        if self._client is not None:
            await self._client.close()

    def _handle(self, event: bytes) -> None:
        if self._closing:
            raise ConnectionError("the connection is closing")
        self._on_event(event)
