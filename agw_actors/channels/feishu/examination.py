"""Comparing an app's set-up with what AGW needs."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from agw_actors.channels.feishu import needs
from agw_actors.channels.feishu.replies import Application

if TYPE_CHECKING:
    from agw_actors.channels.feishu.api import Api

_LONG_CONNECTION = "websocket"
_PUBLISH = "then publish a new version"


async def examine(api: "Api") -> list[str]:
    await api.bot_id()
    granted, requested = await api.scopes()
    problems = list(_scope_problems(granted, requested))
    if needs.OWN_SET_UP in granted:
        app = await api.application()
        events = await api.published_events(app.online_version_id) if app.online_version_id else None
        problems += _publishing_problems(app, events)
    return problems


def _scope_problems(granted: set[str], requested: set[str]) -> Iterator[str]:
    for scope, purpose in needs.SCOPES.items():
        if needs.is_covered(scope, granted):
            continue
        if needs.is_covered(scope, requested):
            fix = "It is added but not granted: publish a version, and have an administrator approve it"
        else:
            fix = f"Add it under Permissions & Scopes, {_PUBLISH}"
        yield f"The scope {scope} is missing, which is for {purpose}. {fix}."


def _publishing_problems(app: Application, events: set[str] | None) -> Iterator[str]:
    if app.unaudit_version_id:
        yield "A version of the app waits for an administrator's approval."
    elif events is None:
        yield "The app is not published. Create a version under Version Management & Release, and publish it."
    for event, purpose in needs.EVENTS.items():
        if events is not None and event not in events:
            yield f"The event {event} is missing, which is for {purpose}. Add it under Events, {_PUBLISH}."
    # Not every tenant tells the following.
    if app.event and app.event.subscription_type not in (None, _LONG_CONNECTION):
        yield f"Events go to a web address. Choose the long connection under Events, {_PUBLISH}."
    if (callbacks := app.callback_info) and (
        needs.CLICK not in (callbacks.subscribed_callbacks or ())
        or callbacks.callback_type != _LONG_CONNECTION
    ):
        fix = f"Under Callbacks, choose the long connection and add {needs.CLICK}"
        yield f"Buttons will not work. {fix}, {_PUBLISH}."
