"""Programs that make, copy, move and delete files."""

import re
from itertools import pairwise, takewhile
from posixpath import basename, isdir, lexists

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, derived_from
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import files, paths, privilege, secrets
from agw_actors.guardian.review.shell.walker import Shell

_FIND_RUNS = ("-exec", "-execdir", "-ok", "-okdir")
_FIND_NAMES = ("-name", "-iname", "-path", "-ipath")
_TEMPLATES = (".example", ".sample", ".template", ".dist")


@models("rm unlink rimraf del-cli trash trash-put")
def remove(call: Call, shell: Shell) -> str:
    is_recursive = call.has("-r", "-R", "--recursive") or call.program not in ("rm", "unlink")
    for name in filter(None, call.operands):
        shell.files.delete(name, is_recursive)
    return UNKNOWN


@models("mkdir rmdir touch")
def make(call: Call, shell: Shell) -> str:
    for name in call.operands:
        shell.files.written.setdefault(shell.files.alter(name).path, UNKNOWN)
    return UNKNOWN


@models("truncate")
def truncate(call: Call, shell: Shell) -> str:
    grows = all(size.startswith("+") for size in call.values("-s", "--size") or "0")
    for name in call.operands:
        shell.files.write(name, "", append=grows)
    return UNKNOWN


@models("dd")
def dd(call: Call, shell: Shell) -> str:
    settings = dict(operand.partition("=")[::2] for operand in call.operands)
    source = settings.get("if")
    content = shell.files.read(source) if source else call.stdin
    if "of" not in settings:
        return content
    is_blank = source in paths.BLANK_DEVICES
    place = shell.files.locate(settings["of"])
    is_new_filler = "count" in settings and "conv" not in settings and not lexists(place.path)
    is_new_filler &= not place.name.endswith(paths.DATA_ENDINGS)
    shell.files.write(settings["of"], UNKNOWN if is_blank and is_new_filler else content)
    return UNKNOWN


@models("cp mv install ln")
def copy(call: Call, shell: Shell) -> str:
    folders = call.values("-t", "--target-directory")
    *sources, target = call.operands + folders or ["."]
    if call.program == "ln" and not sources:
        sources, target = [target], "."
    if call.program == "install" and _is_dangerous_mode("".join(call.values("-m", "--mode"))):
        shell.flag(privilege.PERMISSIONS)
    into = bool(folders) or len(sources) > 1 or target.endswith("/") or isdir(shell.files.locate(target).path)
    for source in sources:
        content = shell.files.read(source, call.program == "mv" or call.has("-r", "-R", "-a", "--recursive"))
        destination = f"{target}/{basename(source.rstrip('/'))}" if into else target
        place = shell.files.locate(destination)
        if call.program == "ln":
            shell.files.alter(destination, follow=False)
        elif source.endswith(_TEMPLATES) and (call.has("-n") or not lexists(place.path)):
            shell.files.alter(destination)
        else:
            shell.files.write(destination, content)
        if call.program == "mv":
            origin = shell.files.alter(source, follow=False, with_contents=True)
            if place.zone == "void":
                shell.files.delete(source, recursive=True)
            elif origin.zone == "workspace" != place.zone and not origin.is_disposable:
                shell.flag(files.MOVED_OUT)
    if not sources:
        shell.files.alter(target)
    return UNKNOWN


@models("chmod chown chgrp")
def change_access(call: Call, shell: Shell) -> str:
    removals = [word for word in call.arguments if re.fullmatch(r"-[rwxXst]+", word)]
    mode, *names = [*removals[:1], *call.operands] or [""]
    if call.program == "chmod" and _is_dangerous_mode(mode):
        shell.flag(privilege.PERMISSIONS)
    is_tightening = call.program == "chmod" and mode in ("600", "0600", "400", "0400", "700", "go-rwx")
    for name in names:
        if is_tightening and not call.has("-R") and shell.files.mention(name).is_secret:
            shell.inquiry.writes = True
        elif shell.files.alter(name, with_contents=call.has("-R", "--recursive")).is_secret:
            shell.flag(privilege.PERMISSIONS)
    return UNKNOWN


def _is_dangerous_mode(mode: str) -> bool:
    """It sets the user or group id, lets everyone write, or lets nobody in."""
    if mode.isdigit():
        return mode[-1] in "2367" or mode.zfill(4)[-4] in "234567" or not mode.strip("0")
    return re.search(r"[+=][rwxX]*s|[oa][ug]*[+=][rxX]*w|^a?-rwx$", mode[:100]) is not None


@models("find")
def find(call: Call, shell: Shell) -> str:
    arguments = [word for word in call.arguments if word not in ("-L", "-H", "-P", "-E")]
    roots = list(takewhile(lambda word: word[:1] not in "-(!", arguments)) or ["."]
    names = _find_names(list(takewhile(lambda word: word not in (*_FIND_RUNS, "-delete"), arguments)))
    shell.inquiry.spend(len(roots) * len(names) * 10)
    found = [f"{root.rstrip('/')}/**/{name}" for root in roots for name in names]
    for root in roots:
        shell.files.mention(root)
    outputs = []
    words = iter(arguments)
    for word in words:
        if word in _FIND_RUNS:
            command = list(takewhile(lambda part: part not in (";", "+"), words))
            outputs += [shell.run([part.replace("{}", path) for part in command]) for path in found]
        elif word == "-delete" and not ("-empty" in arguments and ("-type", "d") in pairwise(arguments)):
            for path in found:
                shell.files.delete(path)
        elif word == "-delete":
            outputs += [shell.run(["rmdir", path]) for path in found]
        elif word.startswith(("-fprint", "-fls")):
            shell.files.write(next(words, ""))
    return "".join(outputs) or "\n".join(found)


def _find_names(tests: list[str]) -> list[str]:
    """Wildcards for all that the tests let through."""
    names = []
    for alternative in " ".join(f"\0{word}" for word in tests).replace("\0-or ", "\0-o ").split("\0-o "):
        words = ["", *(word.strip() for word in alternative.split("\0"))]
        wanted = [
            name.removeprefix("./").removeprefix("*/")
            for before, test, name in zip(words, words[1:], words[2:], strict=False)
            if test in _FIND_NAMES and before not in ("!", "-not")
        ]
        if "-prune" not in words or tests[-1] == "-prune":
            names.append(wanted[0] if wanted else "*")
    return names or ["*"]


@models("fd")
def fd(call: Call, shell: Shell) -> str:
    tests = list(takewhile(lambda word: word not in ("-x", "-X", "--exec", "--exec-batch"), call.arguments))
    search = Call(["fd", *tests])
    endings = [f".{ending}" for ending in search.values("-e", "--extension")] or [""]
    found = [f"{root}/**/*{ending}" for root in search.operands[1:] or ["."] for ending in endings]
    if command := call.arguments[len(tests) + 1 :]:
        return shell.run([word for word in command if word != "{}"] + found)
    return "\n".join(found)


@models("tar")
def tar(call: Call, shell: Shell) -> str:
    if call.arguments and call.arguments[0][:1] != "-":  # The old form, as in `tar xzf`.
        call = Call(["tar", f"-{call.arguments[0]}", *call.arguments[1:]], call.stdin)
    archives = [name for name in call.values("-f", "--file") if name != "-"]
    for command in call.values("--to-command", "-I", "--use-compress-program", "--checkpoint-action"):
        shell.script(command.removeprefix("exec="), UNKNOWN)
    if call.has("-c", "--create", "-r", "-u"):
        folder = "".join(f"{name}/" for name in call.values("-C", "--directory")[-1:])
        return _pack([name if name[:1] in "/~" else folder + name for name in call.operands], archives, shell)
    content = "".join(map(shell.files.read, archives)) or call.stdin
    if call.has("-x", "--extract"):
        _unpack(content, call.values("-C", "--directory"), shell)
    return derived_from(content)


@models("zip 7z")
def zip_(call: Call, shell: Shell) -> str | None:
    if call.program == "7z" and call.subcommand != "a":
        return None
    operands = call.operands[call.program == "7z" :]
    excluded = call.arguments[call.arguments.index("-x") :] if "-x" in call.arguments else []
    return _pack([name for name in operands[1:] if name not in excluded], operands[:1], shell)


@models("unzip")
def unzip(call: Call, shell: Shell) -> str:
    content = shell.files.read(call.subcommand)
    if not call.has("-l", "-t", "-p", "-v"):
        _unpack(content, call.values("-d"), shell)
    return derived_from(content)


@models("gzip gunzip bzip2 xz zstd")
def compress(call: Call, shell: Shell) -> str:
    content = derived_from("".join(map(shell.files.read, call.operands)) or call.stdin)
    if not call.has("-c", "--stdout", "-l", "-t"):
        for name in call.operands:
            shell.files.written[shell.files.alter(name).path.rpartition(".")[0]] = content
    return content


@models("ssh-keygen")
def make_key(call: Call, shell: Shell) -> str:
    if not call.has("-l", "-F", "-y"):
        place = shell.files.alter(next(iter(call.values("-f")), "~/.ssh/id"))
        if lexists(place.path):
            shell.flag(secrets.WRITE)
    return UNKNOWN


def _pack(names: list[str], archives: list[str], shell: Shell) -> str:
    content = derived_from("".join(shell.files.read(name, with_contents=True) for name in names))
    for archive in archives:
        shell.files.write(archive, content)
    return content


def _unpack(content: str, folders: list[str], shell: Shell) -> None:
    place = shell.files.alter(folders[-1] if folders else ".")
    if DOWNLOADED in content:
        shell.files.written[place.path] = DOWNLOADED
