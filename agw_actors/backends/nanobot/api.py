"""The calls that AGW makes to nanobot, and the short-lived tokens that they need."""

import asyncio
import mimetypes
import re
from typing import TypeVar
from urllib.parse import quote, urlsplit
from uuid import uuid4

import httpx

from agw_actors.backends.http import (
    CALL_SECONDS,
    Server,
    StatusError,
    decode,
    excerpt,
    if_not_found,
    read_body,
)
from agw_actors.backends.nanobot import wire
from agw_actors.backends.nanobot.socket import Socket
from agw_actors.backends.protocol import BackendError, SessionGone
from agw_actors.domain.stream import File
from agw_actors.domain.team import Agent

T = TypeVar("T")

_CHAT_ID = re.compile(r"[A-Za-z0-9_:-]{1,64}")


class Api:
    def __init__(self, agent: Agent) -> None:
        address = urlsplit(agent.endpoint)  # nanobot itself says at which path its socket is.
        secure = "s" * (address.scheme in ("https", "wss"))
        self._socket_origin = f"ws{secure}://{address.netloc}"
        self._token = agent.api_key
        authorization = self._token and f"Bearer {self._token}"
        self._server = Server(f"http{secure}://{address.netloc}", authorization=authorization)
        self._api_token = ""
        self._socket: Socket | None = None
        self._connecting = asyncio.Lock()

    async def close(self) -> None:
        if self._socket:
            await self._socket.close()
        await self._server.close()

    async def bootstrap(self) -> wire.Bootstrap:
        with if_not_found(BackendError(f"{self._server.url} is not nanobot's WebSocket channel")):
            async with self._server.request("GET", "/webui/bootstrap") as response:
                tokens = decode(await read_body(response), wire.Bootstrap)
        self._api_token = tokens.api_token
        return tokens

    async def socket(self) -> Socket:
        """Not with a bootstrap token: turns on such a socket spend a model call on naming their chat."""
        async with self._connecting:
            if not (self._socket and self._socket.is_open):
                path = _path((await self.bootstrap()).ws_path)
                self._socket = await Socket.open(self._socket_origin + path, self._token)
            return self._socket

    async def sessions(self) -> list[wire.Session]:
        return (await self._get("/api/sessions", wire.Sessions)).sessions

    async def thread(self, chat_id: str) -> list[wire.Frame]:
        """The latest page of what a chat has stored."""
        with if_not_found(SessionGone("nanobot no longer has the session")):
            return (await self._get(f"/api/sessions/{_key(chat_id)}/webui-thread", wire.Thread)).events

    async def delete(self, chat_id: str) -> None:
        answer = await self._request("session.delete", {"key": _key(chat_id)})
        match answer.result:
            case {"deleted": True}:
                return
            case {"blocked_by_automations": True}:
                raise BackendError("nanobot keeps the session, because it has scheduled jobs")
            case {"deleted": False}:
                raise SessionGone("nanobot no longer has the session")
        raise BackendError(f"nanobot did not delete the session: {excerpt(str(answer.error))}")

    async def upload(self, file: File, to: wire.Upload) -> dict[str, str]:
        """Gives the entry that attaches the file to a message."""
        headers = {
            "Authorization": f"Bearer {to.token}",
            "Content-Type": file.media_type,
            "X-Attachment-Name": quote(file.name),
        }
        async with self._server.request("POST", _path(to.path), file.data, headers=headers) as response:
            uploaded = decode(await read_body(response), wire.Uploaded)
        return {"reference": uploaded.reference, "name": file.name}

    async def download(self, media: wire.Media) -> File:
        async with self._server.request("GET", _path(media.url)) as response:
            media_type = mimetypes.guess_type(media.name)[0] or "application/octet-stream"
            return File(media.name, media_type, await read_body(response))

    async def _request(self, action: str, payload: dict[str, str]) -> wire.Frame:
        tokens, request_id = await self.bootstrap(), uuid4().hex
        socket = await Socket.open(self._socket_origin + _path(tokens.ws_path), tokens.token)
        try:
            with socket.listen(request_id) as inbox:
                await socket.send(type="webui_request", request_id=request_id, action=action, payload=payload)
                return await inbox.next(patience=CALL_SECONDS)
        finally:
            await socket.close()

    async def _get(self, path: str, shape: type[T], *, renew: bool = True) -> T:
        token = self._api_token or (await self.bootstrap()).api_token
        try:
            async with self._server.request("GET", path, headers={"Authorization": f"Bearer {token}"}) as got:
                return decode(await read_body(got), shape)
        except StatusError as error:
            if not (renew and error.status == httpx.codes.UNAUTHORIZED):
                raise
        await self.bootstrap()  # The token lasts five minutes, and not across a restart.
        return await self._get(path, shape, renew=False)


def checked(chat_id: str) -> str:
    """nanobot's complaint about a malformed id names no chat, so nobody would hear it."""
    if not _CHAT_ID.fullmatch(chat_id):
        raise SessionGone("nanobot has no such session")
    return chat_id


def _key(chat_id: str) -> str:
    return wire.SESSION_PREFIX + checked(chat_id)


def _path(url: str) -> str:
    """Whatever address nanobot names, the request and its key go to the agent's endpoint."""
    return "/" + urlsplit(url).path.lstrip("/")
