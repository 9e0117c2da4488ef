"""What a review finds. These are named tuples because `dataclasses` would slow the hook's start."""

from typing import Literal, NamedTuple

Risk = Literal["low", "medium", "high"]
Language = Literal["en", "zh"]


class Text(NamedTuple):
    en: str
    zh: str

    def __call__(self, language: Language = "en") -> str:
        return self.zh if language == "zh" else self.en


class Rule(NamedTuple):
    id: str
    risk: Risk
    reason: Text
    safer: Text
    commands: str = ""  # One pattern a line, in the language of `patterns`. Other rules are met in code.


class Finding(NamedTuple):
    rule: Rule
    subject: str  # The command, path or phrase that met the rule, cut short. It is an agent's text.

    def describe(self, language: Language = "en") -> str:
        return f"[{self.rule.id}] {self.rule.reason(language)}" + f" ({self.subject})" * bool(self.subject)


class Verdict(NamedTuple):
    findings: tuple[Finding, ...] = ()  # One for each rule that was met, the riskiest first.
    runs_shell: bool = False
    may_change: bool = False  # False only if the action is known to change nothing, as `ls` and `git diff`.
    writes: bool = False  # It is known to write files, as a redirect or `sed -i`. `make` only may.

    @property
    def risk(self) -> Risk:
        return self.findings[0].rule.risk if self.findings else "low"
