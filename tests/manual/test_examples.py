"""Each command that the manual or `--help` shows is one that the command line takes."""

import re
import subprocess

import pytest

from tests.gateway import AGW, environment_for
from tests.manual.command_line import arguments_of, command_named, commands, lay_out_files, parse
from tests.manual.pages import PAGES, prose_of, shell_lines, text_of


@pytest.fixture
def among_example_files(tmp_path, monkeypatch):
    lay_out_files(tmp_path)
    monkeypatch.chdir(tmp_path)


def parse_all(lines):
    for line in lines:
        if (arguments := arguments_of(line.replace("~/", ""))) is not None:
            parse(arguments)


@pytest.mark.parametrize(("name", "command"), commands().items(), ids=list(commands()))
def test_a_command_has_examples_and_explains_its_options(name, command, among_example_files):
    _, *examples = command.epilog.splitlines()
    assert f"{examples[0]} ".startswith(f"{name} ")
    assert max(map(len, examples)) <= 78, "It would be wrapped, and could not be copied."
    parse_all(examples)
    assert [each.name for each in command.params if not each.help] == []


def test_the_manuals_shell_lines_parse(among_example_files):
    parse_all(line for page in PAGES for line in shell_lines(page))


def test_a_wrong_example_is_noticed(among_example_files):
    for line in ("agw stat", "agw stats --by week", "agw trace", "agw up --colour"):
        with pytest.raises(Exception, match=r"stat|week|message_id|colour"):
            parse_all([line])


def test_the_commands_and_flags_in_the_prose_exist():
    for page in PAGES:
        for mention in re.findall(r"`(agw [^`]+)`", prose_of(page)):
            command, rest = command_named(arguments_of(mention))
            known = {flag for each in command.params for flag in (*each.opts, *each.secondary_opts)}
            assert {word for word in rest if word.startswith("--")} <= {*known, "--help"}, (page, mention)


def test_the_make_targets_exist():
    targets = re.search(r"^\.PHONY: (.*)", text_of("Makefile"), re.MULTILINE)[1].split()
    pages = [page for page in PAGES if "guardian" not in page]  # Those tell of other projects' commands.
    named = {name for page in pages for name in re.findall(r"(?m)(?:^|`)make ([a-z-]+)", text_of(page))}
    assert "up" in named
    assert named <= {*targets}


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("agw sta", ["status", "stats"]),
        ("agw agent set coder --po", ["--policy"]),
        ("agw task bo", ["board"]),
    ],
)
def test_bash_completes(tmp_path, typed, offered):
    script = f"""
        eval "$({AGW} --show-completion)"
        COMP_WORDS=({typed}); COMP_CWORD={typed.count(" ")}
        _agw_completion {AGW}; echo "${{COMPREPLY[@]}}"
    """
    bash = subprocess.run(
        ["bash", "-c", script], capture_output=True, text=True, env=environment_for(tmp_path)
    )
    assert (bash.stdout.split(), bash.stderr) == (offered, "")
