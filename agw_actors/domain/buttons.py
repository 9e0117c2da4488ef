"""AGW's buttons. What one does is written in it, and who may do that is checked when it is pressed."""

from msgspec import Struct

from agw_actors.domain import texts
from agw_actors.domain.language import Language
from agw_actors.domain.messages import Button
from agw_actors.domain.questions import Question
from agw_actors.domain.tasks import Plan
from agw_actors.domain.turns import Turn

_MOST_OPTIONS = 8
_LONGEST_LABEL = 40


class Action(Struct, frozen=True):
    verb: str
    subject: str = ""  # From `reference_to`, or a task's id.
    option: str = ""

    @classmethod
    def read(cls, action: str) -> "Action":
        return cls(*action.split(" ", 2))


def reference_to(subject: Turn | Question) -> str:
    """Its id alone would also fit a button that an earlier home has left in the chat."""
    return f"{subject.id}@{subject.created_at:.3f}"


def stop_button(language: Language, turn: Turn) -> Button:
    return Button(texts.STOP_BUTTON(language), f"stop {reference_to(turn)}")


def allow_button(language: Language) -> Button:
    return Button(texts.ALLOW_BUTTON(language), f"allow {language}", "primary")


def plan_buttons(language: Language, task_id: str, plan: Plan) -> tuple[Button, ...]:
    return (
        Button(texts.START_BUTTON(language), f"start {task_id} {plan.id}", "primary"),
        Button(texts.REVISE_BUTTON(language), f"revise {task_id} {plan.id}"),
    )


def question_buttons(language: Language, question: Question) -> tuple[Button, ...]:
    subject = reference_to(question)
    if question.ask.kind == "permission":
        return (
            Button(texts.APPROVE_BUTTON(language), f"approve {subject}", "primary"),
            Button(texts.APPROVE_FOR_TASK_BUTTON(language), f"approve {subject} task"),
            Button(texts.DENY_BUTTON(language), f"deny {subject}", "danger"),
        )
    options = enumerate(question.ask.options[:_MOST_OPTIONS])
    return tuple(Button(option[:_LONGEST_LABEL], f"choose {subject} {index}") for index, option in options)
