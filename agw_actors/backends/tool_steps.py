"""The line that says what a tool step works on."""

from collections.abc import Sequence

from agw_actors.backends.http import excerpt

_SUMMARY_LENGTH = 120


def summarise(subject: str) -> str:
    return excerpt(subject, _SUMMARY_LENGTH)


def telling_argument(arguments: object, names: Sequence[str], default: object = "") -> object:
    """The first of the named arguments that the call has. A model may send any JSON as arguments."""
    if not isinstance(arguments, dict):
        return default
    return next((arguments[name] for name in names if name in arguments), default)
