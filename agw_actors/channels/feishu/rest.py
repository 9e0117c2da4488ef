"""Carries out a REST request, with a token that is still good."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

import msgspec
from lark_oapi import AccessTokenType, BaseRequest, RequestOption
from lark_oapi.api.auth.v3 import InternalTenantAccessTokenRequest, InternalTenantAccessTokenRequestBody
from lark_oapi.core.http import Transport
from lark_oapi.core.model import Config
from msgspec import Struct

from agw_actors.channels.feishu.errors import TOKEN_REJECTED, error_for
from agw_actors.channels.feishu.settings import FeishuSettings
from agw_actors.channels.protocol import TryAgain

CALL_TIMEOUT = 15.0
_REFRESH_EARLY = 600.0  # Feishu issues a new token only in the old one's last half hour.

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

    @property
    def outcome(self) -> Outcome:
        return self._decode(Outcome)

    def read(self, shape: type[Reply]) -> Reply:
        if (outcome := self.outcome).code:
            raise error_for(outcome.code, outcome.msg, self.status, self.headers)
        return self._decode(shape)

    def _decode(self, shape: type[Reply]) -> Reply:
        try:
            return msgspec.json.decode(self.body, type=shape)
        except ValueError as error:
            raise TryAgain(f"Feishu's answer (HTTP {self.status}) cannot be read: {error}") from error


class Rest:
    def __init__(self, settings: FeishuSettings) -> None:
        self._settings = settings
        self._config = Config()
        self._config.domain, self._config.timeout = settings.url, CALL_TIMEOUT
        self._token = ""
        self._refresh_at = 0.0
        self._refreshing = asyncio.Lock()

    async def call(self, request: BaseRequest, shape: type[Reply]) -> Reply:
        # Requests list every kind of token that they accept, and the SDK would pick one at random.
        request.token_types = {AccessTokenType.TENANT}
        token = await self._good_token()
        response = await self._execute(request, token)
        if response.outcome.code == TOKEN_REJECTED:
            response = await self._execute(request, await self._good_token(rejected=token))
        return response.read(shape)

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

    async def _execute(self, request: BaseRequest, token: str = "") -> _Response:
        option = RequestOption.builder().tenant_access_token(token)
        option.headers({"Content-Type": "application/json; charset=utf-8"})
        try:
            # The transport, not the SDK's client, which raises on an error page and hides its status.
            raw = await asyncio.get_running_loop().run_in_executor(
                _THREADS, Transport.execute, self._config, request, option.build()
            )
        except OSError as error:
            raise TryAgain(f"{self._settings.url} did not answer ({type(error).__name__})") from error
        headers = {name.lower(): value for name, value in raw.headers.items()}
        return _Response(raw.status_code, headers, raw.content)
