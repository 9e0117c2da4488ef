"""The long connection: discovery, frames, pongs, acknowledgements and redelivery."""

import asyncio
import base64
import contextlib
import json
import random
import time
from collections import Counter
from dataclasses import dataclass
from email.utils import formatdate

from aiohttp import WSMsgType, web
from lark_oapi.ws.pb.pbbp2_pb2 import Frame

from tests.simulators.feishu.tenant import App, new_id

CONTROL, DATA = 0, 1
SERVICE_ID = 7


@dataclass(frozen=True)
class Ack:
    id: str  # The message's id, or for another event the event's.
    code: int
    in_time: bool
    seconds: float  # Since that delivery.
    data: dict | None = None  # The answer to a click.


@dataclass
class Event:
    id: str
    app: App
    body: dict | bytes
    parts: int = 1
    once: bool = False

    def payload(self, new_event_id):
        if isinstance(self.body, bytes):
            return self.body
        body = self.body
        if new_event_id:
            body = body | {"header": body["header"] | {"event_id": new_id("ev")}}
        return json.dumps(body, ensure_ascii=False).encode()


@dataclass(eq=False)
class Connection:
    app: App
    socket: web.WebSocketResponse
    transport: asyncio.Transport
    silent: bool = False


@dataclass
class LinkFaults:
    discovery: int | str | None = None  # A code, "hang" or "html".
    upgrade: int | None = None  # A handshake-status.
    acks_to_lose: int = 0
    duplicates: int = 0
    new_event_ids: bool = False


class Link:
    def __init__(self, tenant):
        self.faults = LinkFaults()
        self.connections: list[Connection] = []
        self.events: dict[str, Event] = {}
        self.acks: list[Ack] = []
        self.deliveries: set[asyncio.Task] = set()
        self.counts = Counter()
        self._tenant = tenant
        self._tickets = {}
        self._awaited = {}
        self._connected = asyncio.Condition()

    def routes(self):
        return [web.post("/callback/ws/endpoint", self._discover), web.get("/ws", self._serve)]

    def connections_of(self, app):
        return [connection for connection in self.connections if connection.app is app]

    def raise_event(self, event, *, again=False):
        self.events[event.id] = event
        delivery = asyncio.create_task(self._deliver(event, again))
        self.deliveries.add(delivery)
        delivery.add_done_callback(self.deliveries.discard)
        return delivery

    async def _discover(self, request):
        self.counts["discoveries"] += 1
        body = await request.json()
        if self.faults.discovery == "hang":
            await asyncio.Event().wait()
        if self.faults.discovery == "html":
            return web.Response(status=502, text="<html>Bad Gateway</html>", content_type="text/html")
        app = self._tenant.apps.get(body.get("AppID"))
        if code := self.faults.discovery or self._objection(app, body.get("AppSecret")):
            return web.json_response({"code": code, "msg": "refused", "data": {}})
        ticket = new_id("ticket")
        self._tickets[ticket] = app
        url = f"ws://{request.host}/ws?device_id={new_id('device')}&service_id={SERVICE_ID}&ticket={ticket}"
        reply = {"code": 0, "msg": "", "data": {"URL": url, "ClientConfig": self._config()}}
        date = formatdate(time.time() - self._tenant.rules.clock_behind, usegmt=True)
        return web.json_response(reply, headers={"Date": date})

    def _objection(self, app, secret):
        if app is None:
            return 1000040346
        if secret != app.app_secret:
            return 1000040345
        if len(self.connections_of(app)) >= self._tenant.rules.connections_per_app:
            return 1000040350
        return None

    def _config(self):
        interval = self._tenant.rules.ping_interval
        return {"ReconnectCount": -1, "ReconnectInterval": 90, "ReconnectNonce": 25, "PingInterval": interval}

    async def _serve(self, request):
        app = self._tickets.pop(request.query.get("ticket"), None)
        if status := self.faults.upgrade or (app is None and 403):
            headers = {
                "handshake-status": str(status),
                "handshake-msg": "refused",
                "handshake-autherrcode": "1000040350",
            }
            return web.Response(status=400, headers=headers)
        socket = web.WebSocketResponse(timeout=1)
        await socket.prepare(request)
        connection = Connection(app, socket, request.transport)
        self.connections.append(connection)
        self.counts["connections"] += 1
        try:
            async with self._connected:
                self._connected.notify_all()
            async for message in socket:
                if message.type is WSMsgType.BINARY and not connection.silent:
                    await self._read(connection, Frame.FromString(message.data))
        finally:
            self.connections.remove(connection)
        return socket

    async def _read(self, connection, frame):
        headers = {header.key: header.value for header in frame.headers}
        if frame.method == CONTROL and headers["type"] == "ping" and frame.service == SERVICE_ID:
            self.counts["pings"] += 1
            await _send(connection, CONTROL, json.dumps(self._config()).encode(), type="pong")
        elif frame.method == DATA and headers["message_id"] in self._awaited:
            event, answered, sent_at = self._awaited.pop(headers["message_id"])
            if self.faults.acks_to_lose:
                self.faults.acks_to_lose -= 1
                return
            reply = json.loads(frame.payload)
            data = json.loads(base64.b64decode(reply["data"])) if reply.get("data") else None
            self.acks.append(
                Ack(event.id, reply["code"], not answered.done(), time.monotonic() - sent_at, data)
            )
            if not answered.done():
                answered.set_result(reply["code"])

    async def _deliver(self, event, again):
        gaps = [] if event.once else list(self._tenant.rules.redelivery_gaps)
        while not await self._attempt(event, again):
            if not gaps:
                return
            await asyncio.sleep(gaps.pop(0))
            again = True
        if self.faults.duplicates and not event.once:
            self.faults.duplicates -= 1
            await self._attempt(event, again=True)

    async def _attempt(self, event, again):
        if event.once and not self.connections_of(event.app):
            return False
        async with self._connected:
            await self._connected.wait_for(lambda: self.connections_of(event.app))
        connection = random.choice(self.connections_of(event.app))
        frame_id, answered = new_id("frame"), asyncio.get_running_loop().create_future()
        self._awaited[frame_id] = event, answered, time.monotonic()

        payload = event.payload(new_event_id=again and self.faults.new_event_ids)
        cuts = [len(payload) * part // event.parts for part in range(event.parts + 1)]
        for seq in random.sample(range(event.parts), event.parts):
            headers = {"message_id": frame_id, "trace_id": frame_id, "sum": event.parts, "seq": seq}
            await _send(connection, DATA, payload[cuts[seq] : cuts[seq + 1]], type="event", **headers)
        try:
            async with asyncio.timeout(self._tenant.rules.ack_deadline):
                return await answered == 200
        except TimeoutError:
            return False


async def _send(connection, method, payload, **headers):
    frame = Frame(SeqID=0, LogID=0, service=SERVICE_ID, method=method, payload=payload)
    for key, value in headers.items():
        frame.headers.add(key=key, value=str(value))
    if not connection.silent:
        with contextlib.suppress(ConnectionError):
            await connection.socket.send_bytes(frame.SerializeToString())
