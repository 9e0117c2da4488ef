"""Calling a service in another actor.

Arguments and results travel as plain pickles: Ray passes bytes on without serialising them again.
"""

import asyncio
import os
import pickle
from typing import Any

import ray
from ray.exceptions import RayError

from agw_actors.actors.shortcut import Shortcut
from agw_actors.settings.machine import GATEWAY_VARIABLE


def gateway_name() -> str:
    """It is the actors' namespace. A replica's own is that of whoever started Serve."""
    return os.environ.get(GATEWAY_VARIABLE) or str(ray.get_runtime_context().namespace)


def this_node_id() -> str:
    return str(ray.get_runtime_context().get_node_id())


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
            result = pickle.loads(await self._send(request))
        except (RayError, OSError) as error:
            raise ConnectionError(str(error)) from None
        if isinstance(result, Exception):
            raise result
        return result

    async def _send(self, request: bytes) -> bytes:
        reply: bytes = await self._actor.call.remote(request)
        return reply


class RemoteWithShortcut(Remote):
    """The actor also has `entrance_for`, which gives a shortcut's entrance to callers on its node."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._may_be_near = True
        self._shortcut: Shortcut | None = None
        self._asking = asyncio.Lock()

    async def _send(self, request: bytes) -> bytes:
        async with self._asking:
            if self._may_be_near and not (self._shortcut and self._shortcut.is_open):
                entrance = await self._actor.entrance_for.remote(this_node_id())
                self._may_be_near = entrance is not None
                self._shortcut = await Shortcut.to(entrance) if entrance else None
        return await (self._shortcut.send(request) if self._shortcut else super()._send(request))


async def answer(service: object, request: bytes) -> bytes:
    method, arguments = pickle.loads(request)
    try:
        result = await getattr(service, method)(*arguments)
    except Exception as error:
        result = error
    return pickle.dumps(result, pickle.HIGHEST_PROTOCOL)
