"""An `openclaw gateway` at the agent's endpoint, over its WebSocket.

`wire` has the shapes of its JSON, `device` signs in, `connection` carries the frames and `api` the calls.
`preview` turns its events into AGW's, `outcome` reads how a turn ended, and `turn` follows one to its end.
"""

from agw_actors.backends.openclaw.backend import OpenClawBackend

__all__ = ["OpenClawBackend"]
