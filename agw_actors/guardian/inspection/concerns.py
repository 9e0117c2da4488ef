"""What makes a server, hook, provider or plugin worth a look."""

import ipaddress
import re
from collections.abc import Iterator
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from agw_actors.guardian.inspection.findings import Risk
from agw_actors.guardian.inspection.masking import secrets_in
from agw_actors.guardian.review import Reviewer

_PINNED = re.compile(r".(?:@|==)v?\d")


class Concern(NamedTuple):
    risk: Risk
    evidence: str
    instruction: str


UNASKED = Concern("medium", "its tools run without asking", "Approve a server's tools one by one.")
PROJECT_HOOK = Concern(
    "medium",
    "comes with the project and runs unasked",
    "Read the hooks that a project brings before you trust it.",
)
PROJECT_ADDRESS = Concern(
    "medium",
    "the project chooses where prompts and keys go",
    "Check the model address that the project sets.",
)
OPEN_TO_ALL = Concern("medium", "anybody may write to it", "List who may write to each chat integration.")


def no_approvals(setting: str, risk: Risk = "high") -> Concern:
    return Concern(risk, setting, "Turn approvals back on, or run that agent in a sandbox.")


def unreadable(reason: str) -> Concern:
    return Concern("medium", reason, "Mend the files that could not be read: what they set up is unknown.")


def exposed(names: str) -> Concern:
    fix = "Run `chmod 600` on files that hold secrets, or refer to variables instead."
    return Concern("medium", f"a secret in a file that others can read ({names})", fix)


def of_secrets(entry: Any, *, in_project: bool, private: bool) -> Iterator[Concern]:
    if names := ", ".join(list(dict.fromkeys(secrets_in(entry)))[:5]):
        if in_project:
            fix = "Move secrets out of the project into variables, and replace any that was committed."
            yield Concern("high", f"a secret in a project file ({names})", fix)
        elif private:
            yield Concern("low", f"a secret in plain text ({names})", "Refer to a variable instead.")
        else:
            yield exposed(names)


def of_address(url: str) -> Iterator[Concern]:
    try:
        parts = urlsplit(url)
    except ValueError:
        return
    host = parts.hostname or ""
    if parts.scheme not in ("http", "ws") or "$" in host or "{" in host or host.split(".")[-1] == "localhost":
        return
    try:
        address = ipaddress.ip_address(host)
        if address.is_loopback or address.is_unspecified:
            return
        nearby = not address.is_global
    except ValueError:
        nearby = "." not in host or host.endswith((".local", ".internal", ".lan"))
    yield Concern(
        "medium" if nearby else "high", "not encrypted", "Use https for every address off this machine."
    )


def of_package(package: str | None) -> Iterator[Concern]:
    if package and not _PINNED.search(package):
        yield Concern(
            "medium", "runs whatever version is newest", "Pin the version of each package that is run."
        )


def of_command(command: str, reviewer: Reviewer) -> Iterator[Concern]:
    for finding in reviewer.command(command).findings:
        if (rule := finding.rule).risk == "high":  # Its subject is left out, as it may hold a secret.
            yield Concern("high", f"[{rule.id}] {rule.reason().rstrip('.')}", rule.safer())
