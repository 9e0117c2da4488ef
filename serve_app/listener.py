"""Serving the application on the configured address."""

import asyncio
import socket

import uvicorn

from serve_app.app import build_app
from serve_app.guard import LARGEST_BODY
from serve_app.web import Web


class Listener:
    def __init__(self, web: Web, listening: socket.socket) -> None:
        self._web = web
        self._socket = listening
        self._server = uvicorn.Server(
            uvicorn.Config(
                build_app(web),
                lifespan="off",
                log_config=None,
                log_level="error",  # Below this, a socket's URL is logged with its `?token=`.
                access_log=False,
                server_header=False,
                timeout_keep_alive=75,
                timeout_graceful_shutdown=1,
                ws_max_size=LARGEST_BODY,
                ws_per_message_deflate=False,  # It would compress each frame again for every follower.
            )
        )

    async def serve(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            following = tasks.create_task(self._web.follow_ledger())
            await self._web.ready.wait()
            await self._server.serve([self._socket])
            following.cancel()

    async def stop(self) -> None:
        """Stops accepting, and tells each socket's client."""
        self._server.should_exit = True
        while self._server.started and (self._socket.fileno() != -1 or self._web.hub.listeners):
            await asyncio.sleep(0.02)
