"""Signs of life during a wait. They go to a terminal alone, so that scripts read only results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cli.output import shortened

_WIPE_LINE = "\r\x1b[K"
_LONGEST_SIGN = 38  # It must not wrap, even if each character is a wide one.


class _Sign:
    """A line that gives way to the next sign, or to what is printed."""

    def __init__(self) -> None:
        self._shown = ""

    def show(self, text: str) -> None:
        if text != self._shown and sys.stderr.isatty():
            print(_WIPE_LINE + shortened(text, _LONGEST_SIGN), end="", file=sys.stderr, flush=True)
        self._shown = text

    def wipe(self) -> None:
        self.show("")


sign = _Sign()


@contextmanager
def waiting(text: str) -> Iterator[None]:
    """For a wait in which nothing is printed."""
    sign.show(text)
    try:
        yield
    finally:
        sign.wipe()


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
