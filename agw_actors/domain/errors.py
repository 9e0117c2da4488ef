"""The ways in which AGW says no. Each message names the cause and is fit to show to a person."""

from collections.abc import Iterable, Mapping
from typing import Any


class Refused(Exception):
    """What was asked cannot be done, and nothing was changed."""

    in_chinese: str | None = None  # For those that a chat command can meet.


class Invalid(Refused):
    """The input is wrong."""


class NotFound(Refused):
    """The thing named does not exist."""


class Conflict(Refused):
    """The input clashes with what is there."""


class Forbidden(Refused):
    """The caller is known, and lacks the right."""


class TooFast(Refused):
    """The caller is past a stated rate. Asking again later is safe."""


class TooLarge(Refused):
    """The input is past a stated limit."""


class Unavailable(Refused):
    """The ledger cannot be reached or cannot write. Asking again later is safe."""


class Superseded(Refused):
    """A newer actor holds this agent's or channel's lease."""


def describe_problems(problems: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's errors as one line. The offending values are left out: they may be secrets."""
    lines = []
    for problem in problems:
        field = ".".join(str(part) for part in problem["loc"])
        reason = "unknown field" if problem["type"] == "extra_forbidden" else problem["msg"]
        lines.append(f"{field}: " * bool(field) + reason.removeprefix("Value error, "))
    return "; ".join(lines[:5])
