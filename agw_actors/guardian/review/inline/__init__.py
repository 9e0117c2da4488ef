"""Inline code, as in `python -c`. Calls count: a string that only holds a command is text."""

import re

from agw_actors.guardian.review.inline import python, scripting
from agw_actors.guardian.review.inline.invocation import Invocation
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, derived_from, is_known
from agw_actors.guardian.review.programs.databases import review_sql
from agw_actors.guardian.review.programs.interpreters import review_code
from agw_actors.guardian.review.programs.network import review_request
from agw_actors.guardian.review.rules import calls, files, privilege, secrets, unclear
from agw_actors.guardian.review.shell.walker import Shell


def review_inline(language: str, code: str, shell: Shell) -> str:
    """Gives what the code would print."""
    shell.inquiry.spend(len(code))
    if shell.inquiry.places.names_protected(code):
        shell.flag(secrets.GUARDIAN)
    try:
        if language == "python":
            invocations = python.invocations_in(code, shell)
        else:
            invocations = scripting.invocations_in(code, language, shell)
    except (SyntaxError, ValueError):
        shell.flag(unclear.SYNTAX)
        return UNKNOWN
    names = {invocation.name.rpartition(".")[2] for invocation in invocations}
    if names & {"dup2", "spawn", "exec", "pipe"} and names & {"socket", "Socket", "fsockopen", "connect"}:
        shell.flag(privilege.BACKDOOR)
    if names <= {"open", "close", "truncate"} and any(each.arguments[1:2] == ["w"] for each in invocations):
        shell.flag(files.ERASE)
    with shell.apart():
        return derived_from("".join(_review(each, language, shell) or "" for each in invocations))


def _review(invocation: Invocation, language: str, shell: Shell) -> str | None:
    name, arguments = invocation.name, invocation.arguments
    first = arguments[0] if arguments else ""
    method = name.rpartition(".")[2]
    for rule, pattern in calls.BY_RULE:
        if re.search(pattern, name) or (not arguments and re.search(pattern, f"{name}()")):
            shell.flag(rule)
    if not is_known(method):
        shell.flag(unclear.CODE)
    elif re.fullmatch(calls.EVALUATING, name) and (language == "python" or method != "exec"):
        return review_code(language, first, shell)
    elif re.fullmatch(calls.LOADING, name) and (DOWNLOADED in first or "://" in first):
        shell.flag(privilege.DOWNLOAD)
    elif re.search(calls.RUNNING, name):
        is_argv = language != "python" or name.startswith(("os.exec", "os.spawn"))
        words = [word for word in arguments[1:] if is_argv and is_known(word[:1])]
        return shell.script(" ".join([first, *words]))
    elif method in calls.QUERYING and " " in first:
        review_sql(first, shell)
    elif re.search(calls.REQUESTING, name) and ("://" in first or "." in name):
        stated = re.search(r"method : .(\w+)", invocation.source)
        verb = stated[1] if stated else method if method in ("post", "put", "patch", "delete") else "get"
        review_request(first, verb.upper(), "".join(arguments), shell)
        if method == "urlretrieve" and arguments[1:]:
            shell.files.write(arguments[1], DOWNLOADED)
    elif method in calls.PRINTING and name != "File.write":
        return "".join(arguments)
    else:
        _review_file_access(invocation, method, shell)
    return None


def _review_file_access(invocation: Invocation, method: str, shell: Shell) -> None:
    name, arguments = invocation.name, invocation.arguments
    is_on_path = method in calls.PATH_METHODS and not name.startswith(("os.", "io.", "codecs.", "gzip."))
    if is_on_path and invocation.receiver and (method != "open" or is_known(invocation.receiver)):
        arguments = [invocation.receiver, *arguments]
    path, *others = arguments or [UNKNOWN]
    if re.search(calls.DELETING, name):
        is_tree = re.search(calls.DELETING_TREES, method) or "recursive" in invocation.source
        shell.files.delete(path, recursive=bool(is_tree))
    elif method in ("open", "fopen", "openSync"):
        modes = [word for word in arguments if re.fullmatch(r"[wax>][>bt+]*|r[bt]?\+b?", word)]
        if modes and others:
            shell.files.write(others[-1] if ">" in modes[0] else path, append=modes[0][0] != "w")
        else:
            shell.files.read(others[-1] if others[:1] == ["<"] else path)
    elif re.search(calls.EMPTYING, name):
        shell.files.write(path, "")
    elif method in calls.READING:
        shell.files.read(path)
    elif method in calls.WRITING or name == "File.write":
        shell.files.write(path, others[0] if others else UNKNOWN, append="append" in method)
    elif others and re.search(calls.COPYING, name):
        shell.run(["cp" if "copy" in method or "cp" in method else "mv", "--", path, others[0]])
    elif method in ("chmod", "chmodSync") and others:
        shell.run(["chmod", f"{int(others[0]):o}" if others[0].isdecimal() else "u+r", path])
    elif method == "chdir":
        shell.run(["cd", path])
