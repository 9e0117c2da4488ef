"""What Guardian found in a request for permission, and what an agent's policy makes of that."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain import texts
from agw_actors.domain.language import Language
from agw_actors.domain.team import Policy
from agw_actors.domain.texts import Phrase

Risk = Literal["low", "medium", "high"]
Ruling = Literal["allow", "ask", "deny"]


class Concern(Struct, frozen=True):
    rule: str
    reason: Phrase
    safer: str = ""  # For the agent.

    def explained(self, language: Language) -> str:
        return self.reason.zh if language == "zh" else self.reason.en


class Review(Struct, frozen=True):
    risk: Risk
    concerns: tuple[Concern, ...] = ()  # The riskiest first.
    may_change: bool = True
    scope: str = ""  # The same for requests that one leave covers.

    @property
    def rules(self) -> str:
        return ", ".join(concern.rule for concern in self.concerns)

    @property
    def reasons(self) -> str:
        return " ".join(concern.reason.en for concern in self.concerns)


class Leave(Struct, frozen=True, kw_only=True):
    """An approval for the rest of a task, or outside a task of a request. The backend never learns of it."""

    id: int  # The approval's.
    room_id: str
    agent: str
    person_id: str  # Whose work it covers.
    request_id: int | None
    scope: str
    granted_by: str
    expires_at: float


class AuditEntry(Struct, frozen=True, kw_only=True):
    id: int
    created_at: float
    room_id: str
    agent: str
    turn_id: int
    kind: Literal["review", "approval", "undo", "redo"]
    outcome: str
    who: str
    who_id: str | None
    what: str
    why: str
    risk: Risk | None = None
    rule: str | None = None
    question_id: int | None = None


UNREADABLE = Review("medium", (Concern("unclear.tool", texts.UNREADABLE_REQUEST),))
_ASKS_ALWAYS = Concern("policy.ask", texts.POLICY_ASK)
_READ_ONLY = Concern("policy.read_only", texts.POLICY_READ_ONLY, "Say what you would change instead.")


def rule_on(review: Review, policy: Policy) -> tuple[Ruling, Review]:
    """The review comes back with the policy's own reason, where that decides."""
    if policy == "read_only" and review.may_change:
        return "deny", Review(review.risk, (_READ_ONLY,))
    if policy == "ask" and not review.concerns:
        return "ask", Review(review.risk, (_ASKS_ALWAYS,), review.may_change, review.scope)
    return "allow" if policy == "trusted" or review.risk == "low" else "ask", review


def advice(review: Review) -> str:
    """What a denied agent is told of the review."""
    return " ".join(f"[{each.rule}] {each.reason.en} {each.safer}".strip() for each in review.concerns)
