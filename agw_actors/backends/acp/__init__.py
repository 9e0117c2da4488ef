"""Any program that speaks the Agent Client Protocol on its standard input and output.

`presets` names the well-known ones, and `backend` starts one. `connection` calls it and `inbox` takes
its calls. `turn` makes AGW's events of them, `content` converts what they carry, and `meter` counts usage.
"""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from agw_actors.backends.acp.backend import AcpBackend

__all__ = ["AcpBackend"]


def __getattr__(name: str) -> "type[AcpBackend]":
    """Loads the adapter on first use, so that the command line reads `presets` at no cost."""
    if name not in __all__:
        raise AttributeError(name)
    from agw_actors.backends.acp.backend import AcpBackend

    return AcpBackend
