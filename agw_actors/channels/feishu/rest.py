"""Carries out a REST request, at the pace that the app is allowed, with a token that is still good."""

import asyncio
import copy
import time
from collections import defaultdict
from collections.abc import Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import msgspec
from lark_oapi import AccessTokenType, BaseRequest, RequestOption
from lark_oapi.api.auth.v3 import InternalTenantAccessTokenRequest, InternalTenantAccessTokenRequestBody
from lark_oapi.core.http import Transport
from lark_oapi.core.http.transport import MultipartEncoder
from lark_oapi.core.model import Config
from lark_oapi.core.utils import Files
from msgspec import Struct

from agw_actors.channels.feishu.errors import NeedsOperator, TokenRejected, error_for
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.pacing import Pace
from agw_actors.channels.protocol import TryAgain

CALL_TIMEOUT = 15.0
OUTAGE_SECONDS = 20.0  # A fault that lasts this long shows in the channel's state.
_JSON = "application/json; charset=utf-8"
_REFRESH_EARLY = 600.0  # Feishu issues a new token only in the old one's last half hour.
# An app may call each endpoint 50 times a second, and 1,000 times a minute.
_CALL_INTERVAL, _BURST = 1 / 16, 20

# The SDK's async calls cost 36 ms of CPU each and its blocking ones 1 ms, so these get threads.
_THREADS = ThreadPoolExecutor(16, thread_name_prefix="feishu-rest")

Reply = TypeVar("Reply")


class Outcome(Struct):
    code: int
    msg: str = ""


class _Token(Struct):
    tenant_access_token: str
    expire: float


class _Response(Struct):
    status: int
    headers: dict[str, str]
    body: bytes

    def read(self, shape: type[Reply]) -> Reply:
        if (outcome := self._decode(Outcome)).code:
            raise error_for(outcome.code, outcome.msg, self.status, self.headers)
        return self._decode(shape)

    def read_file(self) -> tuple[str, bytes]:
        # Only the status tells, since a file may itself be JSON that looks like an error.
        if self.status != 200:
            outcome = self._decode(Outcome)
            raise error_for(outcome.code, outcome.msg, self.status, self.headers)
        return self.headers.get("content-type", "application/octet-stream").partition(";")[0], self.body

    def _decode(self, shape: type[Reply]) -> Reply:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except ValueError as error:
            raise TryAgain(f"Feishu's answer (HTTP {self.status}) cannot be read: {error}") from error


class Rest:
    def __init__(self, settings: FeishuSettings) -> None:
        self.calls = 0
        self.troubles: dict[str, str] = {}  # By endpoint, until a call to it works again.
        self._failing_since: dict[str, float] = {}
        self._paces: defaultdict[str, Pace] = defaultdict(lambda: Pace(_CALL_INTERVAL, _BURST))
        self._settings = settings
        self._config = Config()
        self._config.domain, self._config.timeout = settings.url, CALL_TIMEOUT
        self._token = ""
        self._refresh_at = 0.0
        self._refreshing = asyncio.Lock()

    async def call(self, request: BaseRequest, shape: type[Reply]) -> Reply:
        async def attempt(token: str) -> Reply:
            return (await self._execute(request, token)).read(shape)

        return await self._in_turn(request, attempt)

    async def upload(self, request: BaseRequest, shape: type[Reply]) -> Reply:
        async def attempt(token: str) -> Reply:
            form = copy.copy(request)  # An encoded form can be read only once.
            form.body = MultipartEncoder(Files.parse_form_data(request.body))
            return (await self._execute(form, token, form.body.content_type)).read(shape)

        return await self._in_turn(request, attempt)

    async def download(self, request: BaseRequest) -> tuple[str, bytes]:
        """Returns the media type and the bytes."""

        async def attempt(token: str) -> tuple[str, bytes]:
            return (await self._execute(request, token)).read_file()

        return await self._in_turn(request, attempt)

    async def _in_turn(self, request: BaseRequest, attempt: Callable[[str], Awaitable[Reply]]) -> Reply:
        endpoint = f"{request.http_method.name} {request.uri}"
        await self._paces[endpoint].wait()
        try:
            reply = await self._with_token(attempt)
        except TryAgain as error:
            if error.after:
                self._paces[endpoint].hold(error.after)
            if (
                time.monotonic() - self._failing_since.setdefault(endpoint, time.monotonic())
                >= OUTAGE_SECONDS
            ):
                self.troubles.setdefault(endpoint, str(error))
            raise
        except NeedsOperator as error:
            self.troubles[endpoint] = str(error)
            raise
        self._failing_since.pop(endpoint, None)
        if mended := self.troubles.get(endpoint):  # What had the same cause is mended too.
            self.troubles = {other: cause for other, cause in self.troubles.items() if cause != mended}
        return reply

    async def _with_token(self, attempt: Callable[[str], Awaitable[Reply]]) -> Reply:
        token = await self._good_token()
        try:
            return await attempt(token)
        except TokenRejected:
            return await attempt(await self._good_token(rejected=token))

    async def _good_token(self, rejected: str = "") -> str:
        async with self._refreshing:
            if self._token == rejected or time.monotonic() >= self._refresh_at:
                body = InternalTenantAccessTokenRequestBody.builder()
                body.app_id(self._settings.app_id).app_secret(self._settings.app_secret)
                request = InternalTenantAccessTokenRequest.builder().request_body(body.build()).build()
                token = (await self._execute(request)).read(_Token)
                self._token = token.tenant_access_token
                self._refresh_at = time.monotonic() + token.expire - min(_REFRESH_EARLY, token.expire / 2)
            return self._token

    async def _execute(self, request: BaseRequest, token: str = "", content_type: str = _JSON) -> _Response:
        if token:
            # Requests list every kind of token that they accept, and the SDK would pick one at random.
            request.token_types = {AccessTokenType.TENANT}
        self.calls += 1
        option = RequestOption.builder().tenant_access_token(token)
        option.headers({"Content-Type": content_type})
        try:
            # The transport, not the SDK's client, which raises on an error page and hides its status.
            raw = await asyncio.get_running_loop().run_in_executor(
                _THREADS, Transport.execute, self._config, request, option.build()
            )
        except OSError as error:
            raise TryAgain(f"{self._settings.url} did not answer ({type(error).__name__})") from error
        headers = {name.lower(): value for name, value in raw.headers.items()}
        return _Response(raw.status_code, headers, raw.content)
