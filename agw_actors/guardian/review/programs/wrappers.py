"""Programs that run another program."""

import shlex
from itertools import takewhile

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import ENVIRONMENT, UNKNOWN, is_known
from agw_actors.guardian.review.programs.registry import after, models
from agw_actors.guardian.review.rules import files
from agw_actors.guardian.review.shell.walker import Shell

_DESTROYING_WORDS = {"rd", "rmdir", "del", "erase", "remove-item", "rm", "ri", "format", "format-volume"}


@models(
    """
    nice ionice nohup time builtin exec stdbuf setsid strace ltrace caffeinate unbuffer busybox unshare
    sshpass xvfb-run valgrind proxychains torsocks entr systemd-run coproc
    """
)
def run_operands(call: Call, shell: Shell) -> str:
    for name in call.values("-o") if call.program in ("time", "strace") else ():
        shell.files.write(name)
    return shell.run(call.operands, call.stdin) or UNKNOWN * (call.program == "exec")


@models("timeout chrt taskset flock chroot faketime gosu")
def run_after_one_operand(call: Call, shell: Shell) -> str:
    words = call.operands[1:]
    if words[:1] == ["-c"]:
        return shell.script(" ".join(words[1:]), call.stdin)
    return shell.run(words[words[:1] == ["--"] :], call.stdin)


@models("command")
def command(call: Call, shell: Shell) -> str:
    return call.subcommand if call.has("-v", "-V") else shell.run(call.operands, call.stdin)


@models("env cross-env dotenv sudo doas pkexec run0 nsenter")
def run_with_variables(call: Call, shell: Shell) -> str:
    operands = call.operands[call.subcommand in ("-", "run") :]
    settings = list(takewhile(lambda word: "=" in word, operands))
    words = operands[len(settings) :]
    with shell.apart():
        for setting in settings:
            shell.assign(*setting.split("=", 1))
        if call.program != "env":
            shell.inquiry.may_change = True
            return shell.run(words[words[:1] == ["--"] :], call.stdin)
        for folder in call.values("-C", "--chdir"):
            shell.run(["cd", folder])
        if lines := call.values("-S", "--split-string"):
            return shell.script(f"{lines[0]} {shlex.join(words)}", call.stdin)
        return shell.run(words, call.stdin) if words else ENVIRONMENT


@models("su runuser script")
def run_option(call: Call, shell: Shell) -> str:
    shell.inquiry.may_change = True
    return "".join(shell.script(text, call.stdin) for text in call.values("-c", "--command"))


@models("adb repo")
def run_on_each(call: Call, shell: Shell) -> str | None:
    """On a device, or in each of many repositories."""
    if not (verb := next((word for word in call.operands if word in ("shell", "forall")), None)):
        return None
    shell.inquiry.may_change = True
    words = after(call, "-c" if verb == "forall" else verb)
    with shell.apart(), shell.inquiry.keeping(lambda rule: rule.risk == "high"):
        return shell.script(" ".join(words))


@models("watch")
def watch(call: Call, shell: Shell) -> str:
    return shell.script(" ".join(call.operands))


@models("tmux screen concurrently nodemon hyperfine watchexec")
def run_quoted(call: Call, shell: Shell) -> str:
    """These take commands as single arguments, among others that are names."""
    shell.inquiry.may_change = True
    with shell.apart():
        return "".join(shell.script(word) for word in call.operands if " " in word and "#{" not in word)


@models("xargs parallel")
def run_for_each(call: Call, shell: Shell) -> str:
    words = list(takewhile(lambda word: word != ":::", call.operands)) or ["echo"]
    items = call.operands[len(words) + 1 :] or call.stdin.split() or [UNKNOWN]
    placeholder = next(iter(call.values("-I")), "{}")
    if call.program == "parallel" and " " in words[0]:
        words = ["sh", "-c", f"{' '.join(words)} {placeholder * (placeholder not in words[0])}"]
    if not placeholder or not any(placeholder in word for word in words):
        return shell.run([*words, *items])
    lines = items if call.program == "parallel" else call.stdin.splitlines() or items
    return "".join(shell.run([word.replace(placeholder, line) for word in words]) for line in lines)


@models("cmd powershell pwsh")
def windows_shell(call: Call, shell: Shell) -> str:
    """A rule asks about all of these. What plainly deletes is marked as high risk too."""
    if not _DESTROYING_WORDS.isdisjoint(" ".join(call.arguments).lower().split()):
        shell.flag(files.RECURSIVE)
    return UNKNOWN


@models("uv poetry pipenv pdm hatch rye pixi conda mamba micromamba bundle pipx mise asdf direnv doppler op")
def run_in_environment(call: Call, shell: Shell) -> str | None:
    verb = next((word for word in call.operands[:2] if word in ("run", "exec")), None)
    if verb is None:
        return None
    shell.inquiry.may_change = True
    words = after(call, verb)
    if call.program in ("mise", "doppler", "op") and "--" in words:
        words = words[words.index("--") :]
    return launch(Call(["runner", *words]).operands[call.program == "direnv" :], call, shell)


def launch(words: list[str], call: Call, shell: Shell) -> str:
    """Runs a program that is given by its package's name, as in prisma@latest, or a Python file."""
    if not words:
        return UNKNOWN
    program, *arguments = words
    if "://" in program or program == "-" or program.endswith(".py"):
        return shell.run(["python", *words], call.stdin)
    if is_known(program):
        program = program[:1] + program[1:].partition("@")[0].partition("==")[0]
    return shell.run([program, *arguments[arguments[:1] == ["--"] :]], call.stdin)
