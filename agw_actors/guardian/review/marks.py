"""Stand-ins for text that is known only when a command runs.

Review follows text through variables, pipes and files as plain strings. Where it cannot know a piece, the
string holds one of these private-use characters, which says where the piece comes from.
"""

UNKNOWN = "\ue000"
DOWNLOADED = "\ue001"
SECRET = "\ue002"
ENVIRONMENT = "\ue003"  # Every variable, secret or not, as `env` prints them.
UNCOMMITTED = "\ue004"  # The working tree's changes, as `git diff` prints them.

_ORIGINS = (DOWNLOADED, SECRET, ENVIRONMENT)
_MARKS = frozenset((UNKNOWN, UNCOMMITTED, *_ORIGINS))
_ELLIPSES = dict.fromkeys(map(ord, _MARKS), "…")


def is_known(text: str) -> bool:
    return text.isascii() or _MARKS.isdisjoint(text)


def holds_secret(text: str) -> bool:
    return SECRET in text or ENVIRONMENT in text


def derived_from(text: str) -> str:
    """What some program makes of `text`: unknown, but of the same origin."""
    return "".join(origin for origin in _ORIGINS if origin in text) or UNKNOWN


def shown(text: str) -> str:
    return text.translate(_ELLIPSES)
