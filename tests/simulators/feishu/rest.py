"""What every REST call goes through: tokens, scopes, the app's rate limit, injected faults and counting."""

import inspect
import json
import math
import time
from collections import Counter
from dataclasses import dataclass

from aiohttp import web

from tests.simulators.feishu import console
from tests.simulators.feishu.cards import Cards
from tests.simulators.feishu.messages import Messages
from tests.simulators.feishu.resources import Resources
from tests.simulators.feishu.tenant import (
    OWN_SET_UP,
    READ,
    READ_CHATS,
    SEND,
    UPLOAD,
    WRITE_CARDS,
    Refusal,
    new_id,
)

_FORM = "multipart/form-data"


@dataclass
class Fault:
    what: int | str  # A code, "html", "rubbish" or "lost_response".
    calls: tuple[str, ...]
    times: float


class Rest:
    def __init__(self, tenant):
        self._tenant = tenant
        self.tokens = {}  # token: (app, when it expires)
        self.faults: list[Fault] = []
        self.calls = Counter()
        self.refusals = Counter()

    def routes(self):
        messages, cards, resources = Messages(self._tenant), Cards(self._tenant), Resources(self._tenant)
        card, app = "/cardkit/v1/cards/{card_id}", "/application/v6/applications/{app_id}"
        endpoints = [
            ("token", "POST", "/auth/v3/tenant_access_token/internal", None, None),
            ("bot_info", "GET", "/bot/v3/info", None, _bot_info),
            ("send", "POST", "/im/v1/messages", SEND, messages.send),
            ("reply", "POST", "/im/v1/messages/{message_id}/reply", SEND, messages.reply),
            ("edit", "PATCH", "/im/v1/messages/{message_id}", SEND, messages.edit),
            ("fetch", "GET", "/im/v1/messages/{message_id}", READ, messages.fetch),
            ("chat", "GET", "/im/v1/chats/{chat_id}", READ_CHATS, messages.chat),
            ("scopes", "GET", "/application/v6/scopes", None, console.scopes),
            ("application", "GET", app, OWN_SET_UP, console.application),
            ("version", "GET", app + "/app_versions/{version_id}", OWN_SET_UP, console.version),
            ("download", "GET", "/im/v1/messages/{message_id}/resources/{key}", READ, resources.download),
            ("upload_image", "POST", "/im/v1/images", UPLOAD, resources.upload_image),
            ("upload_file", "POST", "/im/v1/files", UPLOAD, resources.upload_file),
            ("download_upload", "GET", "/im/v1/{kind:images|files}/{key}", UPLOAD, resources.download_upload),
            ("create_card", "POST", "/cardkit/v1/cards", WRITE_CARDS, cards.create),
            ("card_text", "PUT", card + "/elements/{element_id}/content", WRITE_CARDS, cards.write_text),
            ("card_settings", "PATCH", card + "/settings", WRITE_CARDS, cards.change_settings),
            ("replace_card", "PUT", card, WRITE_CARDS, cards.replace),
        ]
        return [
            web.route(method, "/open-apis" + path, self._endpoint(name, scope, action))
            for name, method, path, scope, action in endpoints
        ]

    def _endpoint(self, name, scope, action):
        async def handle(request):
            form = await _read_form(request)
            raw = b"" if form else await request.read()
            self.calls[name] += 1
            fault = self._take_fault(name)
            if fault == "html":
                return web.Response(status=502, text="<html>Bad Gateway</html>", content_type="text/html")
            if fault == "rubbish":
                return web.json_response(["rubbish"])
            try:
                if isinstance(fault, int):
                    raise _rate_limit(2) if fault == 99991400 else Refusal(fault, "injected")
                if name == "token":
                    reply = self._issue_token(_parse(raw))
                else:
                    reply = action(self._admit(request, name, scope), request, form or _parse(raw), len(raw))
                if inspect.isawaitable(reply):
                    reply = await reply
            except Refusal as refusal:
                self.refusals[refusal.code] += 1
                headers = {"X-Tt-Logid": new_id("log")} | (refusal.headers or {})
                body = {"code": refusal.code, "msg": refusal.msg}
                return web.json_response(body, status=refusal.status, headers=headers)
            if fault == "lost_response":
                request.transport.abort()
            if isinstance(reply, web.Response):
                return reply
            return web.json_response({"code": 0, "msg": "success"} | reply)

        return handle

    def _take_fault(self, name):
        for fault in self.faults:
            if fault.times > 0 and name in fault.calls:
                fault.times -= 1
                return fault.what
        return None

    def _issue_token(self, body):
        app, rules, now = self._tenant.apps.get(body.get("app_id")), self._tenant.rules, time.monotonic()
        if app is None:
            raise Refusal(10003, "invalid param")
        if body.get("app_secret") != app.app_secret:
            raise Refusal(10014, "app secret invalid")
        for token, (owner, expires_at) in self.tokens.items():
            if owner is app and expires_at - now >= rules.token_overlap:
                return {"tenant_access_token": token, "expire": int(expires_at - now)}
        token = new_id("t")
        self.tokens[token] = app, now + rules.token_life
        return {"tenant_access_token": token, "expire": int(rules.token_life)}

    def _admit(self, request, name, scope):
        token = request.headers.get("Authorization", "").removeprefix("Bearer ")
        app, expires_at = self.tokens.get(token, (None, 0))
        if expires_at <= time.monotonic():
            raise Refusal(99991663, "Invalid access token for authorization")
        if scope and scope not in app.scopes:
            raise Refusal(99991672, f"Access denied. One of the following scopes is required: [{scope}]")
        content_type = _FORM if name.startswith("upload") else "application/json"
        if request.method != "GET" and request.content_type != content_type:
            raise Refusal(230001, f"the body must be {content_type}")
        rules = self._tenant.rules
        if not self._tenant.admits((app, name), rules.calls_per_endpoint):
            raise _rate_limit(rules.rate_window)
        if not self._tenant.admits((app, name, "minute"), rules.calls_per_endpoint_minute, window=60):
            raise _rate_limit(60)
        return app


async def _read_form(request):
    if request.content_type != _FORM:
        return {}
    parts = await request.multipart()
    return {
        part.name: bytes(await part.read()) if part.filename else await part.text() async for part in parts
    }


def _parse(raw):
    try:
        return json.loads(raw or b"{}")
    except ValueError:
        raise Refusal(230001, "the body is not JSON") from None


def _rate_limit(seconds):
    headers = {"x-ogw-ratelimit-reset": str(math.ceil(seconds))}
    return Refusal(99991400, "request trigger frequency limit", 429, headers)


def _bot_info(app, request, body, size):
    return {"bot": {"open_id": app.bot_id, "app_name": app.bot_name, "activate_status": 2}}
