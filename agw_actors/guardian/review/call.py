"""One run of a program, with its options told from its operands."""

import re
from collections.abc import Sequence
from functools import lru_cache

from agw_actors.guardian.review.rules.options import CONTAINER_COMMANDS, LEADING_OPTIONS, VALUED_OPTIONS

_VERSIONED = ("python", "pip", "pypy", "php", "ruby", "perl", "lua")
_ALIASES = {
    "nodejs": "node",
    "pypy": "python",
    "py": "python",
    "ipython": "python",
    "podman": "docker",
    "nerdctl": "docker",
    "podman-compose": "docker-compose",
    "oc": "kubectl",
    "k": "kubectl",
    "tofu": "terraform",
    "terragrunt": "terraform",
    "flyctl": "fly",
    "sls": "serverless",
    "egrep": "grep",
    "fgrep": "grep",
    "zgrep": "grep",
    "gawk": "awk",
    "mawk": "awk",
    "gsed": "sed",
    "fdfind": "fd",
    "mariadb": "mysql",
    "mariadb-admin": "mysqladmin",
    "mongo": "mongosh",
    "valkey-cli": "redis-cli",
    "gradlew": "gradle",
    "mvnw": "mvn",
    "gmake": "make",
    "django-admin": "manage.py",
    "django": "manage.py",
}
# These take any unambiguous start of a long option, such as --har for --hard.
_ABBREVIATING = {"git", "rm", "chmod", "chown", "sed"}
_REHEARSING = (
    "--help",
    "-help",
    "--dry-run",
    "--dryrun",
    "-dry-run",
    "--what-if",
    "--pretend",
    "--preview-only",
    "--validate-only",
    "--no-execute-changeset",
)
_WHERE_H_IS_NOT_HELP = ("shutdown", "halt", "poweroff", "reboot", "rsync", "tar", "chown", "chgrp")
_OFF = ("false", "none", "0", "no")


class Call:
    __slots__ = ("arguments", "maybe_values", "operands", "options", "path", "program", "stdin")

    def __init__(self, words: Sequence[str], stdin: str = "") -> None:
        self.path = words[0]
        self.program = program_name(self.path)
        self.arguments = list(words[1:])
        self.stdin = stdin
        self.options: dict[str, list[str]] = {}
        self.operands: list[str] = []
        self.maybe_values: set[int] = set()  # Operands that follow an option of which nothing is known.
        self._read_arguments()

    def __str__(self) -> str:
        return " ".join((self.path, *self.arguments))

    def has(self, *names: str) -> bool:
        if not self.options.keys().isdisjoint(names):
            return True
        return self.program in _ABBREVIATING and any(
            name.startswith(given) for given in self.options if given[:2] == "--" for name in names
        )

    def values(self, *names: str) -> list[str]:
        return [value for name in names for value in self.options.get(name, ())]

    @property
    def subcommand(self) -> str:
        return self.operands[0] if self.operands else ""

    @property
    def sure_operands(self) -> list[str]:
        return [operand for index, operand in enumerate(self.operands) if index not in self.maybe_values]

    @property
    def is_rehearsal(self) -> bool:
        """It asks for help or for a dry run."""
        if self.arguments[:1] == ["help"] or self.arguments == ["--version"]:
            return True
        if (
            self.arguments[-1:] == ["-h"]
            and "-h" in self.options
            and self.program not in _WHERE_H_IS_NOT_HELP
        ):
            return True
        if self.has("--no-dry-run") or any(value in _OFF for value in self.values("--dry-run", "--dryrun")):
            return False
        return not self.options.keys().isdisjoint(_REHEARSING)

    def _read_arguments(self) -> None:
        valued = _valued_options(self.program)
        arguments = iter(self.arguments)
        command = open_option = ""
        for argument in arguments:
            if argument == "--":
                self.operands += arguments
            elif argument[:1] != "-" or argument == "-":
                if open_option:
                    self.maybe_values.add(len(self.operands))
                    self.options[open_option].append(argument)
                if not self.operands and (command := f"{self.program} {argument}") in VALUED_OPTIONS:
                    valued = _valued_options(command)
                self.operands.append(argument)
                open_option = ""
                is_image = len(self.operands) > 1 and len(self.operands) - 1 not in self.maybe_values
                if self.program in LEADING_OPTIONS or (is_image and command in CONTAINER_COMMANDS):
                    self.operands += arguments
            else:
                name, value = self._read_option(argument, valued)
                if value is None and name in valued:
                    value = next(arguments, "")
                self.options.setdefault(name, []).extend(() if value is None else (value,))
                open_option = name if value is None else ""

    def _read_option(self, argument: str, valued: frozenset[str]) -> tuple[str, str | None]:
        """Gives the option that may take a value. The others of a cluster such as -rf are only noted."""
        name, equals, value = argument.partition("=")
        if name.startswith("--") or name in valued:
            return name, (value or equals or None)
        self.options.setdefault(name, [])  # Go's long options have one dash.
        for position, letter in enumerate(name[1:], 2):
            if f"-{letter}" in valued:
                return f"-{letter}", argument[position:] or None
            self.options.setdefault(f"-{letter}", [])
        return name, value if equals else None


def program_name(path: str) -> str:
    name = path.rpartition("/")[2].lower().removesuffix(".exe")
    if name.startswith(_VERSIONED) and name[-1].isdigit():
        name = re.sub(r"(?<=[a-z])[\d.]+$", "", name)
    elif name.startswith("mkfs."):
        name = "mkfs"
    return _ALIASES.get(name, name)


@lru_cache
def _valued_options(program: str) -> frozenset[str]:
    return frozenset(VALUED_OPTIONS.get(program, "").split())
