"""An `opencode serve` at the agent's endpoint, or one that AGW starts.

`wire` has the shapes of its JSON and `api` the calls. `preview` turns its events into AGW's,
`outcome` reads a turn's stored messages, `turn` follows one to its end, and `backend` ties them up.
`server` finds or starts the program, with the variables of `environment`.
`permissions` reads its requests.
"""

from agw_actors.backends.opencode.backend import OpenCodeBackend

__all__ = ["OpenCodeBackend"]
