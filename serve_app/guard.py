"""The checks in front of every route, so that a new one is closed until it is opened on purpose."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agw_actors.domain.attachments import LARGEST_FILE
from agw_actors.domain.errors import Unavailable
from serve_app.visits import Visit
from serve_app.web import Web

LARGEST_BODY = 8_000_000  # JSON may take six bytes for one of a message's.
_PUBLIC = frozenset({"/", "/index.html", "/favicon.svg", "/health", "/api/login"})
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; img-src 'self' data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
}

_Refusal = tuple[int, str]  # The status, and why.


def cookie_name(web: Web) -> str:
    """Browsers share cookies between ports, and two gateways may run side by side."""
    return f"agw_{web.port}"


def token_of(connection: HTTPConnection, web: Web) -> str:
    scheme, _, bearer = connection.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return bearer.strip()
    if connection.scope["type"] == "websocket" and "token" in connection.query_params:
        return connection.query_params["token"]
    return connection.cookies.get(cookie_name(web), "")


class Guard:
    def __init__(self, app: ASGIApp, web: Web) -> None:
        self._app = app
        self._web = web

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(_HEADERS)
                # Assets have their content's hash in their names; the rest must not outlive an upgrade.
                headers["Cache-Control"] = "max-age=31536000" if _is_asset(scope["path"]) else "no-store"
            await send(message)

        web, connection, is_socket = self._web, HTTPConnection(scope), scope["type"] == "websocket"
        visit = Visit(token_of(connection, web), lambda: web.settings, is_socket=is_socket)
        with web.visits.holding(visit):
            refusal = self._malformed(connection)
            if not (refusal or scope["path"] in _PUBLIC or _is_asset(scope["path"])):
                refusal, scope["visit"] = await self._unwelcome(visit), visit
            app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
            await app(scope, receive, send if is_socket else send_with_headers)

    async def _unwelcome(self, visit: Visit) -> _Refusal | None:
        visits, limits = self._web.visits, self._web.settings.config.limits
        try:
            await visits.look_up(visit)
        except Unavailable as error:
            return 503, str(error)
        if not visit.is_valid:
            return 401, "Log in first: the token is missing, wrong or expired."
        if visit.is_socket and visits.sockets() > limits.sockets:
            return 429, f"Too many open sockets: the limit is {limits.sockets:,}."
        if visit.is_socket and not visit.visitor.is_admin and visits.sockets(visit) > limits.sockets_each:
            return 429, f"You have too many open sockets: the limit is {limits.sockets_each:,}."
        return None

    def _malformed(self, connection: HTTPConnection) -> _Refusal | None:
        host = connection.headers.get("host", "").lower()
        if not self._is_own_host(host):
            return (
                400,
                "AGW does not answer under this host name. Add it to api.allowed_hosts in config.json.",
            )
        origin = connection.headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return 403, "Requests from other sites are refused."
        limit = LARGEST_FILE if connection.scope["path"] == "/api/files" else LARGEST_BODY
        if int(connection.headers.get("content-length", 0)) > limit:
            return 413, f"The request is too large: the limit is {limit:,} bytes."
        return None

    def _is_own_host(self, host: str) -> bool:
        """Another site can point its own name at this machine, but cannot pose as an address."""
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if name not in self._web.settings.config.api.host_names:
                ipaddress.ip_address(name)
            return True
        return False


def _is_asset(path: str) -> bool:
    return path.startswith("/assets/")
