"""One file's change as a unified diff, in the form that `git apply` takes."""

import io
from collections.abc import Iterator
from difflib import Match, SequenceMatcher
from itertools import accumulate

from agw_actors.guardian.store import MB, OpenStore
from agw_actors.guardian.workspace import State

_LARGEST_SHOWN = 2 * MB
_EFFORT = 3_000_000  # Comparisons of lines: about a second's worth.


def unified_diff(store: OpenStore, path: bytes, old: State, new: State) -> str:
    if old.digest and new.digest and old.kind != new.kind:
        nothing = State("absent")
        return unified_diff(store, path, old, nothing) + unified_diff(store, path, nothing, new)
    left, right = _quoted(b"a/" + path), _quoted(b"b/" + path)
    lines = [f"diff --git {left} {right}\n"]
    if not old.digest:
        lines.append(f"new file mode {_mode(new)}\n")
        left = "/dev/null"
    elif not new.digest:
        lines.append(f"deleted file mode {_mode(old)}\n")
        right = "/dev/null"
    elif old.mode != new.mode:
        lines.append(f"old mode {_mode(old)}\nnew mode {_mode(new)}\n")
    before, after = (store.get(state.digest) if state.digest else b"" for state in (old, new))
    if before == after:
        return "".join(lines)
    before_lines, after_lines = _lines(before), _lines(after)
    if before_lines is None or after_lines is None:
        lines.append(f"Binary files {left} and {right} differ\n")
    elif max(len(before), len(after)) > _LARGEST_SHOWN:
        lines.append(f"Files {left} and {right} differ, and are too large to show\n")
    else:
        lines += [f"--- {left}\n+++ {right}\n", *_hunks(before_lines, after_lines)]
    return "".join(lines)


def _mode(state: State) -> str:
    return "120000" if state.kind == "link" else f"10{state.mode:04o}"


def _quoted(path: bytes) -> str:
    """A name with a line break in it must not pass for lines of the diff."""
    name = path.decode(errors="surrogateescape")
    if name.isprintable() and not {'"', "\\"} & set(name):
        return name
    return '"' + "".join(chr(b) if 32 <= b < 127 and b not in b'"\\' else f"\\{b:03o}" for b in path) + '"'


def _lines(content: bytes) -> list[str] | None:
    if b"\0" in content:
        return None
    return io.StringIO(content.decode(errors="backslashreplace"), newline="\n").readlines()


def _hunks(before: list[str], after: list[str]) -> Iterator[str]:
    for group in _BoundedMatcher(before, after).get_grouped_opcodes():
        (_, old_start, _, new_start, _), (_, _, old_end, _, new_end) = group[0], group[-1]
        yield f"@@ -{_span(old_start, old_end)} +{_span(new_start, new_end)} @@\n"
        for tag, old_from, old_to, new_from, new_to in group:
            yield from _marked(" " if tag == "equal" else "-", before[old_from:old_to])
            if tag != "equal":
                yield from _marked("+", after[new_from:new_to])


def _span(start: int, end: int) -> str:
    return f"{start + (end > start)},{end - start}"


def _marked(mark: str, lines: list[str]) -> Iterator[str]:
    for line in lines:
        yield mark + line + "\n\\ No newline at end of file\n" * (not line.endswith("\n"))


class _BoundedMatcher(SequenceMatcher[str]):
    """difflib can take quadratic time. Past its effort this one gives a longer diff that is still right."""

    b2j: dict[str, list[int]]

    def __init__(self, before: list[str], after: list[str]) -> None:
        super().__init__(None, before, after)
        self._cost_up_to = [0, *accumulate(1 + len(self.b2j.get(line, ())) for line in before)]
        self._effort = _EFFORT

    def find_longest_match(
        self, alo: int = 0, ahi: int | None = None, blo: int = 0, bhi: int | None = None
    ) -> Match:
        cost = self._cost_up_to[-1 if ahi is None else ahi] - self._cost_up_to[alo]
        if cost > self._effort:
            return Match(alo, blo, 0)
        self._effort -= cost
        return super().find_longest_match(alo, ahi, blo, bhi)
