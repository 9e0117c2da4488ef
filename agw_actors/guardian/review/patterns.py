"""The language in which rules name commands, such as `git clean !-n|--dry-run`.

The first word is the program. Further words are its operands, in order, and `...` skips any number of them.
A word that starts with a dash is an option, anywhere; `--output=yaml` also needs that value. `|` separates
alternatives, `*` is a wildcard, `!` means absent, and `$` means that no further operand follows.
"""

from collections.abc import Iterable, Iterator
from fnmatch import fnmatchcase
from typing import Generic, TypeVar

from agw_actors.guardian.review.call import Call, program_name

Label = TypeVar("Label")


class _Choice:
    def __init__(self, text: str) -> None:
        choices = text.lower().split("|")
        self._exact = {choice for choice in choices if "*" not in choice}
        self._wild = [choice for choice in choices if "*" in choice]

    def takes(self, word: str) -> bool:
        word = word.lower()
        return word in self._exact or any(_fits(word, choice) for choice in self._wild)


class _Option:
    def __init__(self, text: str) -> None:
        names, equals, values = text.partition("=")
        self._names = names.split("|")
        self._values = _Choice(values) if equals else None

    def is_in(self, call: Call) -> bool:
        if self._values is None:
            return call.has(*self._names)
        return any(map(self._values.takes, call.values(*self._names)))


class Pattern:
    def __init__(self, words: list[str]) -> None:
        self._is_whole = "$" in words
        words = [word for word in words if word != "$"]
        self._options = [_Option(word) for word in words if word[0] == "-"]
        self._absent_options = [_Option(word[1:]) for word in words if word[:2] == "!-"]
        self._absent_operands = [_Choice(word[1:]) for word in words if word[0] == "!" and word[1:2] != "-"]
        self._operands = [None if word == "..." else _Choice(word) for word in words if word[0] not in "-!"]

    def matches(self, call: Call, strictly: bool) -> bool:
        """Unless `strictly`, an operand that may be an option's value is tried both as that and as itself."""
        return (
            self._matches_operands(call.operands, set() if strictly else call.maybe_values)
            and all(option.is_in(call) for option in self._options)
            and not any(option.is_in(call) for option in self._absent_options)
            and not any(choice.takes(word) for choice in self._absent_operands for word in call.sure_operands)
        )

    def _matches_operands(self, operands: list[str], skippable: set[int]) -> bool:
        positions = {0}
        for choice in self._operands:
            if choice is None:
                positions = set(range(min(positions), len(operands) + 1))
                continue
            if skippable:
                positions = _with_skips(positions, skippable)
            positions = {at + 1 for at in positions if at < len(operands) and choice.takes(operands[at])}
            if not positions:
                return False
        return not self._is_whole or len(operands) in _with_skips(positions, skippable)


class PatternTable(Generic[Label]):
    """Labelled patterns by program. A program's are compiled when it is first met, to start quickly."""

    def __init__(self, entries: Iterable[tuple[Label, str]], strict: bool = False) -> None:
        self._strict = strict
        self._lines: dict[str, list[tuple[Label, list[str]]]] = {}
        self._compiled: dict[str, list[tuple[Label, Pattern]]] = {}
        for label, lines in entries:
            for programs, *words in filter(None, map(str.split, lines.splitlines())):
                for program in programs.split("|"):
                    self._lines.setdefault(program_name(program), []).append((label, words))

    def __contains__(self, program: str) -> bool:
        return program in self._lines

    def matching(self, call: Call) -> Iterator[Label]:
        program = call.program
        if program in self._lines and program not in self._compiled:
            self._compiled[program] = [(label, Pattern(words)) for label, words in self._lines[program]]
        patterns = self._compiled.get(program, ())
        return (label for label, pattern in patterns if pattern.matches(call, self._strict))


def _with_skips(positions: set[int], skippable: set[int]) -> set[int]:
    reached = set(positions)
    for position in sorted(skippable):
        if position in reached:
            reached.add(position + 1)
    return reached


def _fits(word: str, wildcard: str) -> bool:
    if wildcard.count("*") > 1:
        return fnmatchcase(word, wildcard)
    start, _, end = wildcard.partition("*")  # Compiling a pattern takes far longer than this.
    return len(word) >= len(start) + len(end) and word.startswith(start) and word.endswith(end)
