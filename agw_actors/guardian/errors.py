"""The ways in which Guardian says no. Each message names the cause and is fit to show to a person."""


class GuardianError(Exception):
    """What was asked cannot be done."""


class TooLarge(GuardianError):
    """A file or workspace is past a stated limit."""


class NotSaved(GuardianError):
    """The store does not hold it: it was never saved, was pruned, or is damaged."""


def explain(error: GuardianError | OSError) -> str:
    """For a message that names the file itself."""
    return f"{error.strerror}." if isinstance(error, OSError) and error.strerror else str(error)
