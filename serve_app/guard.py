"""The checks in front of every route, so that a new one is closed until it is opened on purpose."""

import ipaddress
from contextlib import suppress
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from agw_actors.domain.attachments import LARGEST_FILE
from serve_app.logins import is_valid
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

        refusal = self._refusal(HTTPConnection(scope))
        app = JSONResponse({"detail": refusal[1]}, refusal[0]) if refusal else self._app
        await app(scope, receive, send_with_headers if scope["type"] == "http" else send)

    def _refusal(self, connection: HTTPConnection) -> tuple[int, str] | None:
        host = connection.headers.get("host", "").lower()
        if not self._is_own_host(host):
            return (
                400,
                "AGW does not answer under this host name. Add it to api.allowed_hosts in config.json.",
            )
        origin = connection.headers.get("origin")
        if origin is not None and origin.lower().partition("://")[2] != host:
            return 403, "Requests from other sites are refused."
        path = connection.scope["path"]
        limit = LARGEST_FILE if path == "/api/files" else LARGEST_BODY
        if int(connection.headers.get("content-length", 0)) > limit:
            return 413, f"The request is too large: the limit is {limit:,} bytes."
        if (
            path in _PUBLIC
            or _is_asset(path)
            or is_valid(self._web.settings, token_of(connection, self._web))
        ):
            return None
        return 401, "Log in first: the token is missing, wrong or expired."

    def _is_own_host(self, host: str) -> bool:
        """Another site can point its own name at this machine, but cannot pose as an address."""
        api = self._web.settings.config.api
        with suppress(ValueError):
            name = urlsplit(f"//{host}").hostname or ""
            if name not in ("localhost", api.host.lower(), *map(str.lower, api.allowed_hosts)):
                ipaddress.ip_address(name)
            return True
        return False


def _is_asset(path: str) -> bool:
    return path.startswith("/assets/")
