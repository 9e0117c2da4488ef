"""What the developer console holds of an app, and creating one by a scan."""

import base64
import gzip
import json
from urllib.parse import parse_qs, urlsplit

from aiohttp import web

from tests.simulators.feishu.tenant import App, Refusal, new_id


def scopes(app, request, body, size):
    statuses = dict.fromkeys(app.requested_scopes, 2) | dict.fromkeys(app.scopes, 1)
    return {"data": {"scopes": [{"scope_name": name, "grant_status": s} for name, s in statuses.items()]}}


def application(app, request, body, size):
    _check(app, request)
    about = {
        "online_version_id": "oav_1" if app.published else "",
        "unaudit_version_id": "oav_2" if app.under_review else "",
        "callback_info": {"callback_type": "websocket", "subscribed_callbacks": sorted(app.callbacks)},
    }
    return {"data": {"app": about}}


def version(app, request, body, size):
    _check(app, request)
    return {"data": {"app_version": {"event_infos": [{"event_type": event} for event in app.events]}}}


def _check(app, request):
    if request.match_info["app_id"] != app.app_id or not request.query.get("lang"):
        raise Refusal(210503, "invalid app_id or lang")


class Registration:
    def __init__(self, tenant):
        self._tenant = tenant
        self._outcomes = {}  # By device code.

    def routes(self):
        return [web.post("/oauth/v1/app/registration", self._handle)]

    def scan(self, url, person, error):
        """The app gets just what the address asks for."""
        query = {name: value for name, [value] in parse_qs(urlsplit(url).query).items()}
        if error:
            self._outcomes[query["code"]] = {"error": error}
            return None
        addons = json.loads(gzip.decompress(base64.urlsafe_b64decode(query["addons"] + "==")))
        app = App(
            scopes=set(addons["scopes"]["tenant"]),
            events=set(addons["events"]["items"]["tenant"]),
            callbacks=set(addons["callbacks"]["items"]),
        )
        self._tenant.apps[app.app_id] = app
        self._outcomes[query["code"]] = {
            "client_id": app.app_id,
            "client_secret": app.app_secret,
            "user_info": {"open_id": person, "tenant_brand": "feishu"},
        }
        return app

    async def _handle(self, request):
        form = await request.post()
        if form["action"] == "init":
            return web.json_response({"supported_auth_methods": ["client_secret"]})
        if form["action"] == "poll":
            return web.json_response(self._outcomes[form["device_code"]])
        self._outcomes[code := new_id("device")] = {"error": "authorization_pending"}
        url = f"http://{request.host}/page/launcher?code={code}"
        return web.json_response(
            {"device_code": code, "verification_uri_complete": url, "interval": 0.1, "expires_in": 600}
        )
