"""One review in progress: what it has found, and how much work it may still take."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from agw_actors.guardian.review.marks import shown
from agw_actors.guardian.review.places import Places
from agw_actors.guardian.review.project import ProjectRules
from agw_actors.guardian.review.verdict import Finding, Rule, Verdict

# Loops and variables let a short script stand for a vast one. This bounds the characters that are followed.
_EFFORT = 4_000_000
_SUBJECT_LENGTH = 120
_ORDER = {"high": 0, "medium": 1, "low": 2}


class TooMuch(Exception):
    """The action is past what review takes on."""


class Inquiry:
    def __init__(self, places: Places, project: ProjectRules) -> None:
        self.places = places
        self.project = project
        self.findings: dict[str, Finding] = {}
        self.subject = ""  # What is being looked at.
        self.runs_shell = False
        self.may_change = False
        self.writes = False
        self._effort_left = _EFFORT

    def flag(self, rule: Rule, subject: str | None = None) -> None:
        if rule.id not in self.findings:
            text = " ".join(shown((self.subject if subject is None else subject)[:1000]).split())
            cut = text if len(text) <= _SUBJECT_LENGTH else f"{text[: _SUBJECT_LENGTH - 1]}…"
            self.findings[rule.id] = Finding(rule, cut.encode(errors="replace").decode())

    @contextmanager
    def keeping(self, counts: Callable[[Rule], bool]) -> Iterator[None]:
        """Of what is found within, only what `counts` is kept."""
        before, self.findings = self.findings, {}
        try:
            yield
        finally:
            self.findings = before | {
                name: found
                for name, found in self.findings.items()
                if name not in before and counts(found.rule)
            }

    def spend(self, effort: int) -> None:
        self._effort_left -= effort
        if self._effort_left < 0:
            raise TooMuch

    def verdict(self) -> Verdict:
        findings = tuple(sorted(self.findings.values(), key=lambda finding: _ORDER[finding.rule.risk]))
        is_unclear = any(name.startswith(("unclear.", "limit.")) for name in self.findings)
        return Verdict(findings, self.runs_shell, self.may_change or self.writes or is_unclear, self.writes)
