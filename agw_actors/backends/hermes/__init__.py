"""The API server of a `hermes gateway`, over its runs API.

`wire` has the shapes of its JSON and `api` the calls. `conversation` writes a run's request and reads its
result, `receipts` remembers its id, `approvals` answers it, `turn` follows it, and `backend` ties them up.
"""

from agw_actors.backends.hermes.backend import HermesBackend

__all__ = ["HermesBackend"]
