"""Telling a credential by its name or its shape."""

import re

_SECRET_NAME = (
    r"(?:^|_)(?:\w*(?:TOKEN|SECRET|PASSWORD|PASSWD|PASSPHRASE|APIKEY)|CREDENTIALS?|PASS|PAT|DSN|AUTH)$"
    r"|(?<!PUBLIC)(?<!PUBLISHABLE)(?<!CACHE)(?<!SORT)_KEY(?:_BASE|_ID)?$|_PWD$|(?:^|_)SECRETS?_(?!FILE|PATH|DIR|NAME)"
    r"|(?:DATABASE|DB|POSTGRES|MYSQL|MONGO|MONGODB|WEBHOOK)_UR[LI]$|CONNECTION_STRING$"
)
_SEARCH_FOR_SECRETS = (
    r"key|token|secret|pass|cred|auth|aws|api|private|database|stripe|openai|anthropic|github"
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


def seeks_secrets(search: str) -> bool:
    if re.fullmatch(r"\^?[A-Z]+_[A-Z_]*[A-Z]=?", search):  # One variable's whole name.
        return is_secret_variable(search.strip("^="))
    return len(search) < 2 or re.search(_SEARCH_FOR_SECRETS, search, re.I) is not None


def holds_credential(text: str) -> bool:
    return len(text) >= _SHORTEST and any(
        len(set(match[0][-20:])) >= _FEWEST_CHARACTERS
        for shape in _SHAPES
        if shape[:2] in text
        for match in re.finditer(shape, text)
    )
