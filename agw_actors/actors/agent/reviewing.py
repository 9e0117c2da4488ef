"""Guardian's review of a request for permission, in the gateway's terms. It blocks."""

import hashlib
from typing import TYPE_CHECKING

from agw_actors.actors.agent.link import Link
from agw_actors.domain.reviews import UNREADABLE, Concern, Review
from agw_actors.domain.stream import Ask, Operation
from agw_actors.domain.texts import Phrase
from agw_actors.settings.home import read_json

if TYPE_CHECKING:
    from agw_actors.guardian.review import Reviewer, Verdict

# A backend's commands inherit these, and could answer their own requests with them.
_BACKEND_VARIABLES = (
    "OPENCODE_SERVER_PASSWORD",
    "OPENCODE_CONFIG_CONTENT",
    "API_SERVER_KEY",
    "OPENCLAW_GATEWAY_TOKEN",
)


def review(ask: Ask, link: Link) -> Review:
    if not ask.operations:
        return Review(UNREADABLE.risk, UNREADABLE.concerns, scope=_digest(ask.text))
    from agw_actors.guardian.review import Reviewer  # An agent that never asks need not hold its parser.

    reviewer = Reviewer(link.backend_workspace or link.workspace, _protected(link), home=link.user_home)
    verdicts = [_verdict(reviewer, operation) for operation in ask.operations]
    found = {finding.rule.id: finding.rule for verdict in verdicts for finding in verdict.findings}
    rules = sorted(found.values(), key=lambda rule: rule.risk != "high")
    # A leave covers the same command, or further edits of the same files, while no other rule objects.
    subjects = [(each.kind, each.subject, each.folder) for each in ask.operations if each.kind != "diff"]
    return Review(
        rules[0].risk if rules else "low",
        tuple(Concern(rule.id, Phrase(*rule.reason), rule.safer.en) for rule in rules),
        may_change=any(verdict.may_change for verdict in verdicts),
        scope=_digest((subjects or ask.text, sorted(found))),
    )


def _verdict(reviewer: "Reviewer", operation: Operation) -> "Verdict":
    match operation.kind:
        case "command":
            return reviewer.command(operation.subject, operation.folder)
        case "write":
            return reviewer.write(operation.subject, operation.content)
        case "diff":
            return reviewer.diff(operation.subject)
        case "read":
            return reviewer.read(operation.subject)
        case "fetch":
            return reviewer.fetch(operation.subject)


def _protected(link: Link) -> list[str]:
    gateway = read_json(link.home.gateway).get("url")
    variables = [f"${name}" for name in (*_BACKEND_VARIABLES, *link.secret_variables)]
    return [str(link.home.path), *link.addresses, *variables, *filter(None, [gateway])]


def _digest(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()
