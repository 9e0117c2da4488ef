"""A script, reduced to what review needs."""

from typing import Literal, NamedTuple, TypeAlias


class Variable(NamedTuple):
    name: str
    quoted: bool
    operator: str = ""  # As in ${name:-operand}.
    operand: "Word" = ()


class Substitution(NamedTuple):
    opener: str  # $(, <( or >(
    script: "Statement"
    quoted: bool


class Choice(NamedTuple):
    """A brace expansion, such as {src,tests}."""

    options: list[str]


Word: TypeAlias = tuple[str | Variable | Substitution | Choice, ...]


class Redirect(NamedTuple):
    operator: str  # Heredocs and here-strings are both <<, with their text as the target.
    target: Word
    descriptor: str = ""


class Command(NamedTuple):
    words: list[Word]
    assignments: list[tuple[str, Word]]
    redirects: list[Redirect]


class Group(NamedTuple):
    # A chain is joined by &&, and alternatives by || too. A branch is the body of an if, case or while.
    kind: Literal["sequence", "chain", "alternatives", "branch", "pipeline", "subshell"]
    statements: "list[Statement]"


class Redirected(NamedTuple):
    body: "Statement"
    redirects: list[Redirect]


class Loop(NamedTuple):
    variable: str
    values: list[Word]
    body: "Statement"


class Function(NamedTuple):
    name: str
    body: "Statement"


Statement: TypeAlias = Command | Group | Redirected | Loop | Function
