"""Telling a credential by its name or its shape."""

import re

_SECRET_NAME = (
    r"(?:^|_)(?:\w*(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY)|CREDENTIALS?|PASS|PAT|DSN|AUTH)$"
    r"|(?<!PUBLIC)(?<!PUBLISHABLE)(?<!CACHE)(?<!SORT)_KEY(?:_BASE|_ID)?$|_PWD$|(?:^|_)SECRETS?_(?!FILE|PATH|DIR|NAME)"
    r"|(?:DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB|WEBHOOK)_UR[LI]$|CONNECTION_STRING$"
)
_HARMLESS_SEARCH = (
    r"\w*(?:path|home|proxy|python|node|java|lang|locale|lc_|term|shell|user|conda|virtual|cuda|xdg|display)\w*"
    r"|ci|debug|port|tz|editor|go|rust|cc"
)
# Each starts with fixed text, which makes a search of megabytes quick.
_SHAPES = (
    r"-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n){1,9}[\w+/:]{9}",
    r"AKIA(?![A-Z0-9]{9}EXAMPLE)[A-Z0-9]{16}\b",
    r"gh[pousr]_[A-Za-z0-9]{36}",
    r"github_pat_\w{60}",
    r"glpat-[\w-]{20}",
    r"sk-(?:(?:ant|proj|or)-[\w-]{40}|[A-Za-z0-9]{32})",
    r"sk_live_[A-Za-z0-9]{20}",
    r"xox[abprs]-\d{8}[\w-]{12}",
    r"AIza[\w-]{35}",
    r"npm_[A-Za-z0-9]{36}",
)
_SHORTEST = 20
_FEWEST_CHARACTERS = 10  # A placeholder repeats a few.


def is_secret_variable(name: str) -> bool:
    return name.isupper() and re.search(_SECRET_NAME, name[-100:]) is not None


def finds_no_secret(search: str) -> bool:
    """Whether a search of the environment is for variables that are known to be harmless."""
    words = re.findall(r"\w+", search[:1000])
    return bool(words) and all(
        (re.fullmatch(_HARMLESS_SEARCH, word, re.I) or re.fullmatch(r"[A-Z]+_[A-Z_]*[A-Z]", word))
        and not is_secret_variable(word.upper())
        for word in words
    )


def holds_credential(text: str) -> bool:
    return len(text) >= _SHORTEST and any(
        len(set(match[0][-20:])) >= _FEWEST_CHARACTERS
        for shape in _SHAPES
        if shape[:2] in text
        for match in re.finditer(shape, text)
    )
