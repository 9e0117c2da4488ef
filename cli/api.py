"""How commands reach a home: through its gateway's API, or if it is stopped, the same API in-process."""

import json
import re
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from pathlib import Path
from typing import Any
from urllib.parse import quote, urlencode, urlsplit

from agw_actors.domain.errors import Conflict, Invalid, NotFound, Refused, Unavailable
from agw_actors.settings.home import Home
from agw_actors.settings.origin import as_origin
from agw_actors.settings.running import Running, running_gateway
from agw_actors.settings.secrets import SecretsFile
from cli.exit_codes import NoGateway
from cli.progress import waiting

_START_SECONDS = 90
_REPLY_SECONDS = 60
_FIRST_CONTACT_SECONDS = 20
_REFUSALS = {404: NotFound, 409: Conflict, 429: Unavailable, 503: Unavailable}

Send = Callable[[str, str, bytes | None, dict[str, str]], tuple[int, bytes]]


class Api:
    def __init__(self, send: Send, token: str, url: str | None) -> None:
        self._send = send
        self.token = token
        self.url = url  # None while the gateway is stopped.

    def __call__(self, method: str, *path: object, body: object = None, **query: object) -> Any:
        if "" in path:
            raise Refused("The name is empty.")
        query = {name: value for name, value in query.items() if value is not None}
        target = (
            "/api/"
            + "/".join(quote(str(part), safe="") for part in path)
            + f"?{urlencode(query, doseq=True, errors='replace')}" * bool(query)
        )
        headers = {"Authorization": f"Bearer {self.token}"}
        if not (body is None or isinstance(body, bytes)):
            body, headers["Content-Type"] = json.dumps(body).encode(), "application/json"
        status, reply = self._send(method, target, body, headers)
        if status >= 500 and not reply.startswith(b"{"):
            raise Unavailable(f"The gateway failed (HTTP {status}). The home's logs folder says why.")
        try:
            answer = json.loads(reply)
            if status >= 300:
                raise _REFUSALS.get(status, Refused)(answer["detail"])
        except (ValueError, KeyError, TypeError):
            raise Refused(f"What answers at {self.url} is not AGW (HTTP {status}).") from None
        return answer

    def problem_of(self, agent: str) -> str | None:
        return self.test(agent)["detail"] or None

    def test(self, agent: str) -> dict[str, Any]:
        """Tests its backend now."""
        self.once_started("agents", agent)
        try:
            with waiting(f"Testing {agent}..."):
                return dict(self("POST", "agents", agent, "test"))
        except Refused as refusal:
            return {"detail": str(refusal), "guardian": None}

    def once_started(self, kind: str, name: str) -> dict[str, Any]:
        """An agent or channel after its first contact, so that a wrong address or key shows at once."""
        deadline = time.monotonic() + _FIRST_CONTACT_SECONDS
        while True:
            found: dict[str, Any] = self("GET", kind, name, "config")
            starting = found["status"]["detail"] == "starting" or found["status"]["state"] == "connecting"
            if self.url is None or not starting or time.monotonic() > deadline:
                return found
            with waiting(f"Waiting for {name} to start..."):
                time.sleep(0.1)


@contextmanager
def open_api(path: Path, seconds: float = _REPLY_SECONDS) -> Iterator[Api]:
    home = Home.at(path)
    if running := ready_gateway(home):
        yield _over_http(running.url, _token_of(home), seconds)
        return
    from cli.stopped import stopped_home

    with stopped_home(home) as send:
        yield Api(send, _token_of(home), None)


def running_api(path: Path) -> Api:
    home = Home.at(path)
    if running := ready_gateway(home):
        return _over_http(running.url, _token_of(home))
    raise NoGateway(f"AGW is not running on {home.path}. `agw up` starts it.")


def remote_api(url: str, token: str | None) -> Api:
    """This machine's home has no part in it, so its key goes nowhere."""
    try:
        url = as_origin(url)
    except ValueError as error:
        raise Invalid(f"--url {error}.") from None
    if not (token := (token or "").strip()) or not re.fullmatch(r"[!-~]+", token):
        raise Invalid("--url needs a token, in AGW_TOKEN or --token. `agw token create` makes one there.")
    return _over_http(url, token)


def ready_gateway(home: Home) -> Running | None:
    """Waits for one that is starting."""
    deadline = time.monotonic() + _START_SECONDS
    while (running := running_gateway(home)) and not running.ready:
        if time.monotonic() > deadline:
            raise NoGateway(f"AGW (process {running.pid}) has not finished starting.")
        with waiting("Waiting for AGW to start..."):
            time.sleep(0.1)
    return running


def _token_of(home: Home) -> str:
    return SecretsFile(home).gateway_keys()["command_token"]


def _over_http(url: str, token: str, seconds: float = _REPLY_SECONDS) -> Api:
    # Importing httpx would double the time that a command takes.
    connection_to = HTTPSConnection if url.startswith("https:") else HTTPConnection

    def send(method: str, target: str, body: bytes | None, headers: dict[str, str]) -> tuple[int, bytes]:
        try:
            with closing(connection_to(urlsplit(url).netloc, timeout=seconds)) as connection:
                connection.request(method, target, body, headers)
                response = connection.getresponse()
                return response.status, response.read()
        except (OSError, HTTPException) as error:
            raise NoGateway(f"The gateway at {url} does not answer: {error}") from None

    return Api(send, token, url)
