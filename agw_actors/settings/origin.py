"""The address of a gateway, as people type it."""

import re

_ORIGIN = re.compile(r"https?://([\w.-]+|\[[0-9a-f:]+\])(?::(?P<port>\d{1,5}))?")


def as_origin(typed: str) -> str:
    """An address that was copied from the browser may end in a view's `/#/...`."""
    origin = _ORIGIN.fullmatch(typed.partition("#")[0].strip().lower().removesuffix("/"))
    if origin is None or int(origin["port"] or 0) > 65_535:
        raise ValueError("must be http:// or https://, a host and perhaps a port, with no path")
    return origin.group()
