"""Signs of life during a wait. They go to a terminal alone, so that scripts read only results."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from cli.output import shortened

_WIPE_LINE = "\r\x1b[K"
_LONGEST_SIGN = 38  # It must not wrap, even if each character is a wide one.


def show_sign(text: str) -> None:
    """In place of the last one. With no text, it wipes that."""
    if sys.stderr.isatty():
        print(_WIPE_LINE + shortened(text, _LONGEST_SIGN), end="", file=sys.stderr, flush=True)


@contextmanager
def waiting(text: str) -> Iterator[None]:
    """For a wait in which nothing is printed."""
    show_sign(text)
    try:
        yield
    finally:
        show_sign("")


@contextmanager
def progress_bar(label: str) -> Iterator[Callable[[int, int], None]]:
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(label, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
