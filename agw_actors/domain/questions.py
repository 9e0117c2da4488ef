"""A backend's question or request for permission, while it waits for a person."""

from typing import Literal

from msgspec import Struct

from agw_actors.domain.access import Asker
from agw_actors.domain.messages import Post
from agw_actors.domain.reviews import Review
from agw_actors.domain.stream import Ask
from agw_actors.domain.turns import Purpose

# open -> answered -> closed, while its turn runs.
# open -> parked -> owed -> closed, when its turn was stopped and a later one takes the answer up.
QuestionState = Literal["open", "answered", "parked", "owed", "closed"]

_QUOTED = 2_000


class Question(Struct, frozen=True, kw_only=True):
    id: int
    room_id: str
    agent: str
    ask: Ask
    asker: Asker
    request_id: int
    turn_id: int
    purpose: Purpose  # Of the turn that would take the work up again.
    card: int | None
    delegators: tuple[str, ...]
    created_at: float
    review: Review | None = None  # Of a request for permission.
    notice_id: int | None = None  # The message that shows it.
    expires_at: float | None = None  # While it is parked or owed.
    state: QuestionState = "open"
    granted: bool | None = None
    answer: str | None = None  # Or the reason for a denial.
    answered_by: str | None = None
    leave_used: bool = False
    posts: tuple[Post, ...] = ()  # Those whose buttons can still be pressed.

    @property
    def awaits_person(self) -> bool:
        return self.state in ("open", "parked")

    @property
    def needs_owner(self) -> bool:
        return self.review is not None and self.review.risk == "high"


def late_answer(question: Question) -> str:
    """For the turn that takes parked work up again."""
    asked, who = question.ask.text[:_QUOTED], question.answered_by
    if question.ask.kind == "question":
        told = f"{who} answered: {question.answer}" if question.granted else f"{who} declined to answer."
        return f"[AGW] Your last turn was stopped while you waited for an answer to:\n{asked}\n{told}\nGo on."
    verdict = "has approved exactly that, once." if question.granted else f"has denied it. {question.answer}"
    told = f"{who} {verdict}"
    return f"[AGW] Your last turn was stopped while you waited for leave to do:\n{asked}\n{told}\nGo on."
