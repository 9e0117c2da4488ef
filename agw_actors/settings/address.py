"""The address that AGW listens on."""

import errno
import socket

from agw_actors.domain.errors import Conflict, Invalid
from agw_actors.settings.config import Api

_EVERYWHERE = {"0.0.0.0": "127.0.0.1", "::": "::1"}


def listen_on(api: Api) -> socket.socket:
    family = socket.AF_INET6 if ":" in api.host else socket.AF_INET
    try:
        return socket.create_server((api.host, api.port), family=family, backlog=1_024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise Conflict(f"Port {api.port} is already in use. Choose another with --port.") from None
        reason = (error.strerror or "").partition(" (")[0]
        raise Invalid(f"Cannot listen on {api.host}:{api.port}: {reason}.") from None


def url_of(api: Api) -> str:
    """How this machine reaches it."""
    host = _EVERYWHERE.get(api.host, api.host)
    return f"http://[{host}]:{api.port}" if ":" in host else f"http://{host}:{api.port}"
