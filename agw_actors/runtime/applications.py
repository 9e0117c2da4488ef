"""Finding a gateway's Serve applications. Serve is imported only then: most channels do without it."""

import asyncio
from functools import cache
from typing import Any

from agw_actors.actors.calls import gateway_name
from agw_actors.settings.machine import OWN_RAY

WEB, VOICE = "agw", "voice"

_RETRY_SECONDS = 0.25


def application_name(name: str) -> str:
    """A cluster has one Serve, which several gateways may share."""
    return name if gateway_name() == OWN_RAY else f"{name}.{gateway_name()}"


async def handle_of(name: str) -> Any:
    """After a restart, an actor can get here before Serve has been told of the application."""
    while True:
        try:
            return await asyncio.to_thread(_look_up, name)
        except LookupError:
            await asyncio.sleep(_RETRY_SECONDS)


@cache
def _look_up(name: str) -> Any:
    from ray import serve
    from ray.serve.exceptions import RayServeException

    try:
        return serve.get_app_handle(application_name(name))
    except RayServeException as error:
        raise LookupError from error
