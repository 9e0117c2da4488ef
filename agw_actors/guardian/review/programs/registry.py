"""The programs whose arguments need more than a pattern to be understood."""

from collections.abc import Callable

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.patterns import PatternTable
from agw_actors.guardian.review.rules import routine
from agw_actors.guardian.review.shell.walker import Shell

# Notes what the call would do, and gives what it would print. None leaves the call to the general checks.
Model = Callable[[Call, Shell], str | None]

MODELS: dict[str, Model] = {}
_READ_ONLY = PatternTable([(True, routine.READ_ONLY)], strict=True)


def models(programs: str) -> Callable[[Model], Model]:
    def register(model: Model) -> Model:
        MODELS.update(dict.fromkeys(programs.split(), model))
        return model

    return register


def after(call: Call, word: str) -> list[str]:
    """The arguments that follow a subcommand."""
    return call.arguments[call.arguments.index(word) + 1 :] if word in call.arguments else []


def is_read_only(call: Call) -> bool:
    return any(_READ_ONLY.matching(call))
