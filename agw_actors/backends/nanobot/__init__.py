"""A `nanobot gateway`, over its WebSocket channel.

`wire` has the shapes of its JSON, `socket` the connection and `api` the calls. `chat` is one session on
the socket, `answer` turns its frames into AGW's events, `turn` follows one to its end, and `backend` ties
them up.
"""

from agw_actors.backends.nanobot.backend import NanobotBackend

__all__ = ["NanobotBackend"]
