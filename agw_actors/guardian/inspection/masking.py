"""Describing a command or an address without its secrets.

A secret can look like anything, so nothing is blanked out. Only what cannot be one is shown: a program's
name, the package that it runs, an address's host, and the names of variables and headers.
"""

import re
from collections.abc import Iterator, Sequence
from typing import Any
from urllib.parse import urlsplit

_SECRET_NAME = re.compile(
    r"(?:key|token|secret|passw(?:or)?d|pass|pwd|credentials?|authorization|cookie|(?<![a-z])(?:pat|auth))$",
    re.I,
)
_SECRET_VALUE = re.compile(
    r"\b(?:sk-|[sr]k_live_|gh[pousr]_|github_pat_|glpat-|xox[abpr]-|AKIA|AIza|eyJ)[\w-]{12}"
    r"|://[^/\s:@]{0,99}:[^/\s@$]{1,999}@"
    r"|(?i:(?:key|token|secret|password)=|\bbearer )[\w.~+/-]{8}"
)
_REFERENCE = re.compile(r"\$\{|\$[A-Z_]{2}|\{(?:env|file):|%\w+%|^(?:op://|env:|[~.]{0,2}/|<)|^[A-Z_]+$")
_ASSIGNMENT = re.compile(r"\w+=")
_RUNNERS = {"npx", "bunx", "pnpx", "uvx", "pipx run", "pnpm dlx", "yarn dlx", "npm exec"}
_BEFORE_PACKAGE = {
    "-y",
    "--yes",
    "-q",
    "--quiet",
    "--silent",
    "--bun",
    "-p",
    "--package",
    "--from",
    "--spec",
    "--",
}
_PACKAGE = re.compile(r"(?:@[\w.-]+/)?[A-Za-z][\w.-]*(?:\[[\w,-]+\])?(?:(?:@|==)[\w.^~*+-]+)?")
_PLAIN = re.compile(r"[\w.+-]{1,60}")


def label(name: object) -> str:
    """A name that the user chose, unless it is an address or a key."""
    text = " ".join(str(name).split())[:300]
    if "://" in text:
        return origin(text[text.rfind("@", 0, text.index("://")) + 1 :])
    return "***" if _SECRET_VALUE.search(text) else text[:80] or "(no name)"


def origin(url: str) -> str:
    try:
        parts = urlsplit(url)
        if parts.scheme and parts.hostname and "@" not in parts.path:
            host = f"[{parts.hostname}]" if ":" in parts.hostname else parts.hostname
            more = parts.path.strip("/") or parts.query
            return f"{parts.scheme}://{host}" + f":{parts.port}" * bool(parts.port) + "/***" * bool(more)
    except ValueError:
        pass
    return "***"


def program(words: Sequence[str]) -> str:
    """Such as `npx server-github ***`."""
    first = next((word for word in words if not _ASSIGNMENT.match(word)), "")
    shown = [name if _PLAIN.fullmatch(name := _base_name(first)) else "***"]
    if package := fetched_package(words):
        shown.append(package)
    return " ".join(map(label, shown)) + " ***" * (len(words) > len(shown))


def fetched_package(words: Sequence[str]) -> str | None:
    """The package that a runner such as `npx` downloads and starts."""
    names = [_base_name(word).removesuffix(".cmd").removesuffix(".exe") for word in words[:6]]
    for start in range(len(names)):
        for end in (start + 1, start + 2):
            if " ".join(names[start:end]) in _RUNNERS:
                package = next((word for word in words[end:] if word not in _BEFORE_PACKAGE), "")
                return package if _PACKAGE.fullmatch(package) else None
    return None


def secrets_in(value: Any, name: str = "", depth: int = 3) -> Iterator[str]:
    """The names of the settings that hold a secret itself, and not a reference to one."""
    if isinstance(value, str):
        named = _SECRET_NAME.search(name) and len(value) >= 6 and not _REFERENCE.search(value)
        if named or _SECRET_VALUE.search(value):
            yield label(name)
    elif depth and isinstance(value, dict):
        for key, inner in value.items():
            yield from secrets_in(inner, str(key), depth - 1)
    elif depth and isinstance(value, list):
        for before, inner in zip(["", *value], value, strict=False):
            option = before if isinstance(before, str) and before.startswith("--") else ""
            if any(secrets_in(inner, option, depth - 1)):
                yield label(name)


def _base_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2]
