"""What git does beyond what its patterns say: files that it is given, and commands that it runs."""

import re
import shlex
from posixpath import lexists

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import DOWNLOADED, UNCOMMITTED, UNKNOWN, is_known
from agw_actors.guardian.review.programs.edits import apply_patch
from agw_actors.guardian.review.programs.registry import after, is_read_only, models
from agw_actors.guardian.review.rules import git, secrets
from agw_actors.guardian.review.shell.walker import Shell

_RUNNING_SETTINGS = (
    "pager",
    "editor",
    "sshcommand",
    "fsmonitor",
    "external",
    "helper",
    "textconv",
    "askpass",
)
_SHOWING = ("show", "diff", "blame", "cat-file", "grep", "archive")
_FILE_LIKE = r"^\.|[*?]|/$|^:|\.(?!x$)[A-Za-z]\w{0,5}$|^(?:Makefile|Dockerfile|LICENSE|src)$"


@models("git")
def run_git(call: Call, shell: Shell) -> str | None:
    verb, *operands = call.operands or [""]
    for setting in call.values("-c") if call.arguments[:1] != [verb] else ():
        shell.inquiry.may_change |= not setting.startswith(("color.", "core.pager=", "core.quotepath"))
        _review_setting(*setting.partition("=")[::2], shell)
    if verb == "config" and len(operands) > 1:
        _review_setting(operands[-2], operands[-1], shell)
    elif verb == "checkout" and _checks_out_files(call, operands, shell):
        shell.flag(git.DISCARD)
    elif verb == "switch" and operands and not {"-C", "--force-create"}.isdisjoint(after(call, verb)):
        shell.flag(git.DROP_REF)
    elif verb in ("apply", "am"):
        apply_patch(call, shell)
    elif verb == "rev-parse" and call.has("--show-toplevel"):
        return shell.inquiry.places.workspace
    elif verb == "clone" and operands:
        name = operands[0].rstrip("/").rpartition("/")[2].removesuffix(".git")
        sure = call.sure_operands[1:]
        source = next((at for at, word in enumerate(sure) if ":" in word), 0)
        shell.files.written[shell.files.alter(sure[-1] if sure[source + 1 :] else name).path] = DOWNLOADED
    _review_files(call, verb, operands, shell)
    for script in _scripts(call, verb, operands):
        with shell.apart():
            shell.script(script)
    shell.inquiry.may_change |= not is_read_only(call)
    return UNCOMMITTED if verb == "diff" and ".." not in "".join(operands[:1]) else UNKNOWN


def _checks_out_files(call: Call, operands: list[str], shell: Shell) -> bool:
    if after(call, "--"):
        return True
    if not operands or call.has("-b", "-B", "--orphan", "-t", "--track", "--detach", "--help"):
        return False
    name = operands[0]
    is_file = re.search(_FILE_LIKE, name) or (is_known(name) and lexists(shell.files.locate(name).path))
    return len(operands) > 1 or bool(is_file)


def _review_files(call: Call, verb: str, operands: list[str], shell: Shell) -> None:
    shows = verb in _SHOWING or (verb == "log" and call.has("-p", "--patch"))
    for operand in operands[verb == "grep" and not call.has("-e") :]:
        if shows and not call.has("--stat", "--name-only", "--name-status"):
            shell.files.read(operand.rpartition(":")[2])
        elif verb in ("add", "commit", "stage") and shell.files.locate(operand).is_secret:
            shell.flag(secrets.WRITE)
        elif verb in ("rm", "mv") and not call.has("--cached", "-n", "--dry-run"):
            if verb == "rm":
                shell.files.delete(operand, recursive=call.has("-r"))
            else:
                shell.files.alter(operand, follow=False, with_contents=True)
    for name in call.values("--output"):
        shell.files.write(name)
    for name in call.values("-C")[: call.arguments[:1] == ["-C"]]:
        shell.files.mention(name)


def _scripts(call: Call, verb: str, operands: list[str]) -> list[str]:
    if verb in ("rebase", "difftool"):
        return call.values("-x", "--exec", "--extcmd")
    if [verb, *operands[:1]] in (["submodule", "foreach"], ["bisect", "run"]):
        words = Call(["runner", *after(call, operands[0])]).operands
        return words if len(words) == 1 else [shlex.join(words)]
    return []


def _review_setting(name: str, value: str, shell: Shell) -> None:
    if name.lower().startswith("alias."):
        shell.script(value[1:] if value[:1] == "!" else f"git {value}")
    elif name.lower().endswith(_RUNNING_SETTINGS):
        shell.script(value.removeprefix("!"))
