import os
import socket
from contextlib import suppress
from itertools import count

# Below the ports that the system hands out, one of which could be taken while its server restarts.
_PORTS = range(20_000, 32_000)
_tries = count(os.getpid() * 400)


def free_port() -> int:
    while True:
        port = _PORTS[next(_tries) % len(_PORTS)]
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port
