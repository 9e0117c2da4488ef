"""Calling a service in another actor.

Arguments and results travel as plain pickles: Ray passes bytes on without serialising them again.
"""

import os
import pickle
from typing import Any

import ray
from ray.exceptions import RayError

from agw_actors.settings.machine import GATEWAY_VARIABLE


def gateway_name() -> str:
    """It is the actors' namespace. A replica's own is that of whoever started Serve."""
    return os.environ.get(GATEWAY_VARIABLE) or str(ray.get_runtime_context().namespace)


class Remote:
    """The calling end. The actor has a method `call`, which hands the request to `answer`."""

    def __init__(self, name: str) -> None:
        try:
            self._actor = ray.get_actor(name, gateway_name())
        except ValueError:
            raise ConnectionError(f"There is no actor {name}.") from None

    async def call(self, method: str, *arguments: object) -> Any:
        """Raises what the method raised, or `ConnectionError` if it is not known whether it ran."""
        request = pickle.dumps((method, arguments), pickle.HIGHEST_PROTOCOL)
        try:
            result = pickle.loads(await self._actor.call.remote(request))
        except RayError as error:
            raise ConnectionError(str(error)) from None
        if isinstance(result, Exception):
            raise result
        return result


async def answer(service: object, request: bytes) -> bytes:
    method, arguments = pickle.loads(request)
    try:
        result = await getattr(service, method)(*arguments)
    except Exception as error:
        result = error
    return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
