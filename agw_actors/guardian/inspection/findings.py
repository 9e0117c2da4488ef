"""What inspection finds, and how it is scored and sorted."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

Risk = Literal["high", "medium", "low", "info"]
Kind = Literal[
    "agent",
    "mcp-server",
    "skill",
    "plugin",
    "hook-state",
    "model-provider",
    "model-provider-active",
    "app-integration",
    "permission",
    "config",
]
Status = Literal["enabled", "disabled", "available", "unreadable"]

RISKS: tuple[Risk, ...] = ("high", "medium", "low", "info")
_BUCKETS = dict(zip(RISKS, ("mustFix", "review", "informational", "ignored"), strict=True))


@dataclass(frozen=True)
class Finding:
    host: str
    name: str
    kind: Kind
    status: Status
    risk: Risk
    path: str
    evidence: str = ""
    instruction: str = ""  # What to do about it.

    def as_json(self, *, instruction: bool = False) -> dict[str, str]:
        return {
            key: value
            for key, value in asdict(self).items()
            if value and (instruction or key != "instruction")
        }


def summary(findings: Sequence[Finding]) -> dict[str, int]:
    return dict(Counter(f"{finding.risk}:{finding.status}" for finding in findings))


def score(findings: Sequence[Finding], most: int = 10) -> dict[str, Any]:
    """Of findings that are sorted by risk. `most` shortens the lists, never the counts."""
    risks = Counter(finding.risk for finding in findings)
    enabled = sum(finding.status == "enabled" for finding in findings)
    points = max(0, 100 - 20 * risks["high"] - 8 * risks["medium"] - 2 * enabled)
    top = [finding for finding in findings if finding.risk in ("high", "medium")][: min(most, 10)]
    advice = list(dict.fromkeys(finding.instruction for finding in top))
    if not advice:
        advice = [
            "Nothing needs fixing."
            if points >= 80
            else "Disable the servers and plugins that you do not use."
        ]
    return {
        "score": points,
        "risk": "high" if points < 55 else "medium" if points < 80 else "low",
        "summary": {"total": len(findings), **{risk: risks[risk] for risk in RISKS[:3]}, "enabled": enabled},
        "topRisks": [finding.as_json() for finding in top],
        "recommendations": advice,
    }


def triage(findings: Sequence[Finding]) -> dict[str, list[dict[str, str]]]:
    return {
        bucket: [finding.as_json() for finding in findings if finding.risk == risk]
        for risk, bucket in _BUCKETS.items()
    }
