"""What a script can tell from how a command ended."""

from enum import IntEnum

from agw_actors.domain.errors import Unavailable


class Exit(IntEnum):
    DONE = 0
    FAILED = 1
    WRONG_USE = 2  # Typer's own.
    STILL_AT_WORK = 3
    NO_GATEWAY = 4
    INTERRUPTED = 130


MEANINGS = {
    Exit.DONE: "It is done",
    Exit.FAILED: "It was refused, or failed. So does `agw chat` whose request failed, was cancelled or is "
    "paused, `agw doctor` that finds a problem, and `agw guardian review` of anything but routine work",
    Exit.WRONG_USE: "The command line is wrong",
    Exit.STILL_AT_WORK: "`agw chat` has stopped waiting after `--timeout` seconds. The work goes on",
    Exit.NO_GATEWAY: "AGW is not running, or does not answer",
    Exit.INTERRUPTED: "Ctrl+C. At a question, it gives 1",
}


class NoGateway(Unavailable):
    """It is not running, or does not answer."""


def exit_code_of(error: Exception) -> Exit:
    return Exit.NO_GATEWAY if isinstance(error, NoGateway) else Exit.FAILED
