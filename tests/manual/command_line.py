"""The real command line, read without running a command."""

import shlex
from functools import cache
from itertools import takewhile
from pathlib import Path

from cli.app import command_line

root = cache(command_line)


def commands(group=None, name="agw"):
    """By their whole names, such as `agw agent add`."""
    found = {}
    for word, command in (group or root()).commands.items():
        is_group = hasattr(command, "commands")
        found |= commands(command, f"{name} {word}") if is_group else {f"{name} {word}": command}
    return found


def arguments_of(line):
    """What a shell would give `agw`, or None if the line runs another program."""
    words = shlex.split(line)
    while words and "=" in words[0]:
        del words[0]
    if words[:1] == ["agw"]:
        return list(takewhile(lambda word: word not in ("<", ">", "|", "&&"), words[1:]))
    return None


def command_named(arguments):
    """The command or group that the first words name, and the other words."""
    command, rest = root(), list(arguments)
    while rest and hasattr(command, "commands") and not rest[0].startswith("-"):
        command = command.commands[rest.pop(0)]
    return command, rest


def parse(arguments):
    """Raises what the command would, before it runs. The files that it names must exist."""
    command, rest = command_named(arguments)
    command.make_context("agw", [word for word in rest if word != "--help"])


def lay_out_files(folder: Path):
    """Those that the examples name."""
    (folder / "project").mkdir()
    (folder / "configs").mkdir()
    for name in ("agw.zip", "build.log", "error.png", "configs/team.yaml"):
        (folder / name).write_text("An example.\n")
