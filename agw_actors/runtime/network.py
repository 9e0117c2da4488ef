"""This machine's place in a cluster's network."""

import os
import socket
import ssl
from ipaddress import ip_address

import psutil

from agw_actors.domain.errors import Conflict, Invalid, Unavailable
from agw_actors.settings.join_file import host_and_port

FIXED_PORTS = 4  # The rest of a node's are its workers'.

_CONNECT_SECONDS = 5


def own_address(given: str | None, listening_on: str) -> str:
    """The one under which other machines reach this one."""
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    own = [
        each.address
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
    ]
    outer = [each for each in own if not (ip_address(each).is_loopback or ip_address(each).is_link_local)]
    if given and given not in own:
        raise Invalid(f"{given} is not one of this machine's IPv4 addresses: {', '.join(own)}.")
    if chosen := given or (listening_on in outer and listening_on):
        return chosen
    if len(outer) != 1:
        has = f"several addresses: {', '.join(outer)}" if outer else "no network address"
        raise Invalid(f"This machine has {has}. Name the one that other machines reach with --node-address.")
    return outer[0]


def address_towards(cluster: str) -> str:
    """It also shows that the cluster can be reached."""
    with _connection(cluster) as connection:
        return str(connection.getsockname()[0])


def check_keys(cluster: str) -> None:
    """Ray would retry for a minute, and then report only that it could not connect."""
    context = ssl.create_default_context(cafile=os.environ["RAY_TLS_CA_CERT"])
    context.load_cert_chain(os.environ["RAY_TLS_SERVER_CERT"], os.environ["RAY_TLS_SERVER_KEY"])
    context.set_alpn_protocols(["h2"])
    context.check_hostname = False
    try:
        context.wrap_socket(_connection(cluster)).close()
    except ssl.SSLCertVerificationError:
        raise Invalid(f"The cluster at {cluster} has other keys. Copy its join file again.") from None
    except OSError as error:
        raise _unreachable(cluster, error) from None


def check_ports(first: int) -> None:
    for port in range(first, first + FIXED_PORTS):
        try:
            socket.create_server(("", port)).close()
        except OSError as error:
            reason = (error.strerror or "").partition(" (")[0]
            raise Conflict(
                f"Ray cannot have port {port}: {reason}. Choose others with --node-port."
            ) from None


def _connection(cluster: str) -> socket.socket:
    connection = socket.socket()
    connection.settimeout(_CONNECT_SECONDS)
    try:
        connection.connect(host_and_port(cluster))
    except OSError as error:
        connection.close()
        raise _unreachable(cluster, error) from None
    return connection


def _unreachable(cluster: str, error: OSError) -> Unavailable:
    return Unavailable(f"The cluster at {cluster} does not answer: {error.strerror or error}.")
