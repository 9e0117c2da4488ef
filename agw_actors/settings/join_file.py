"""The file that lets a machine into a cluster."""

from pathlib import Path

import msgspec
from msgspec import Struct

from agw_actors.domain.errors import Invalid
from agw_actors.settings.home import read_json, write_json


class Keys(Struct, frozen=True):
    token: str
    authority: str  # A certificate, with whose key each node signs its own.
    authority_key: str


class JoinFile(Struct, frozen=True):
    address: str  # Of Ray's GCS.
    gateway: str
    keys: Keys | None = None  # None if the cluster is somebody else's, and RAY_* variables give access.

    @classmethod
    def read(cls, path: Path) -> "JoinFile":
        if not path.is_file():
            raise Invalid(f"There is no file {path}. `agw up --head` writes one on the gateway's machine.")
        try:
            joining = msgspec.convert(read_json(path), cls)
        except msgspec.ValidationError as error:
            raise Invalid(f"{path} is not a join file: {error}.") from None
        host_and_port(joining.address)
        return joining

    def write(self, path: Path) -> None:
        write_json(path, msgspec.to_builtins(self))


def host_and_port(address: str) -> tuple[str, int]:
    host, _, port = address.rpartition(":")
    if not (host and port.isdecimal() and 0 < int(port) < 2**16) or "/" in host:
        raise Invalid(f"A Ray cluster's address is HOST:PORT, such as 10.0.0.5:6379, not {address}.")
    return host, int(port)
