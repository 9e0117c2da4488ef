"""A gateway's part in a cluster, worked out before Ray starts."""

import socket
from hashlib import sha256

from agw_actors.runtime.certificates import new_keys
from agw_actors.runtime.cluster import Seat
from agw_actors.runtime.network import address_towards, check_ports, own_address
from agw_actors.settings.home import Home
from agw_actors.settings.join_file import JoinFile
from agw_actors.settings.machine import OWN_RAY


def seat_as_head(home: Home, given_address: str | None, listening_on: str, first_port: int) -> Seat:
    """The keys last until the join file is deleted."""
    address = own_address(given_address, listening_on)
    check_ports(first_port)
    keys = home.join_file.exists() and JoinFile.read(home.join_file).keys
    return _seat(home, JoinFile(f"{address}:{first_port}", OWN_RAY, keys or new_keys()), address, first_port)


def seat_as_guest(home: Home, cluster: str, given_address: str | None, first_port: int) -> Seat:
    """In somebody else's Ray cluster."""
    towards = address_towards(cluster)
    check_ports(first_port)
    name = f"{OWN_RAY}-{sha256(f'{socket.gethostname()}:{home.path}'.encode()).hexdigest()[:8]}"
    return _seat(home, JoinFile(cluster, name), own_address(given_address or towards, ""), first_port)


def _seat(home: Home, joining: JoinFile, address: str, first_port: int) -> Seat:
    joining.write(home.join_file)
    return Seat(joining, address, first_port)
