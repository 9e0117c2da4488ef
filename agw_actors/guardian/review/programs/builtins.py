"""The shell's own commands, and the small programs that scripts use like them."""

import re
from itertools import cycle

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import ENVIRONMENT, UNKNOWN, derived_from, is_known
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import system
from agw_actors.guardian.review.shell.parser import unescaped
from agw_actors.guardian.review.shell.walker import Shell

_PLACEHOLDER = r"%[-\d.]*[a-zA-Z]"


@models("cd pushd popd")
def change_folder(call: Call, shell: Shell) -> str:
    files = shell.files
    goes_back = call.program == "popd" or call.subcommand == "-"
    target = shell.value_of("OLDPWD") if goes_back else call.subcommand or "~"
    place = files.mention(target)
    shell.variables["OLDPWD"] = files.folder
    files.folder = UNKNOWN if place.zone == "unknown" else place.path
    files.is_folder_sure = ".." not in target and (files.is_folder_sure or target[0] in "/~")
    return ""


@models("echo")
def echo(call: Call, shell: Shell) -> str:
    words = call.arguments
    flags = words[0] if words and words[0] in ("-n", "-e", "-ne", "-en", "-E") else ""
    text = " ".join(words[bool(flags) :])
    return (unescaped(text) if "e" in flags else text) + "\n"


@models("printf")
def printf(call: Call, shell: Shell) -> str:
    variable = call.arguments[1] if call.arguments[:1] == ["-v"] and call.arguments[1:] else ""
    template, *values = call.arguments[2 * bool(variable) :] or [""]
    pieces = re.split(_PLACEHOLDER, unescaped(template))
    leads = cycle(pieces[:-1] or pieces)
    shell.inquiry.spend(len(template) * len(values))
    text = "".join(next(leads) + value + "\n" * (len(pieces) == 2) for value in values)
    text = text + pieces[-1] if values else "".join(pieces)
    if variable:
        shell.assign(variable, text)
    return "" if variable else text


@models(": true")
def nothing(call: Call, shell: Shell) -> str:
    return ""


@models("pwd")
def folder(call: Call, shell: Shell) -> str:
    return shell.files.folder


@models("which")
def which(call: Call, shell: Shell) -> str:
    return call.subcommand


@models("mktemp")
def temporary_file(call: Call, shell: Shell) -> str:
    shell.inquiry.may_change = True
    path = f"/tmp/tmp.{len(shell.files.written)}"
    shell.files.written[shell.files.locate(path).path] = ""
    return path


@models("read mapfile readarray")
def read(call: Call, shell: Shell) -> str:
    line = call.stdin.strip()
    is_one_value = line and "\n" not in line and len(call.operands) == 1
    for name in call.operands:
        shell.assign(name, line if is_one_value else derived_from(line))
    return ""


@models("set export declare typeset local readonly")
def list_variables(call: Call, shell: Shell) -> str:
    if call.has("-p") and call.operands:
        return "".join(map(shell.value_of, call.operands))
    lists_all = not call.arguments or (call.program != "set" and not call.operands and call.has("-p", "-x"))
    return ENVIRONMENT if lists_all else ""


@models("printenv")
def print_variables(call: Call, shell: Shell) -> str:
    names_all = not call.operands or not all(map(is_known, call.operands))
    return ENVIRONMENT if names_all else "".join(map(shell.value_of, call.operands))


@models("eval")
def evaluate(call: Call, shell: Shell) -> str:
    return shell.script(" ".join(call.arguments), call.stdin)


@models("trap alias")
def run_later(call: Call, shell: Shell) -> str:
    if call.program == "alias":
        scripts = [operand.partition("=")[2] for operand in call.operands]
    else:
        scripts = call.operands[:1] if call.subcommand != "-" else []
    with shell.apart():
        return "".join(map(shell.script, scripts))


@models("kill")
def kill(call: Call, shell: Shell) -> str:
    shell.inquiry.may_change = True
    targets = call.arguments[1:] if call.arguments[1:] and call.arguments[0][:1] == "-" else call.arguments
    if not {"1", "-1"}.isdisjoint(targets) and not call.has("-l", "-0"):
        shell.flag(system.HALT)
    return ""
