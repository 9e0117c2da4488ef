"""Shells and interpreters: the code that they are given inline, on their input or in a file."""

from collections.abc import Sequence

from agw_actors.guardian.review.call import Call, program_name
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, derived_from, is_known
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import privilege, unclear
from agw_actors.guardian.review.shell.walker import Shell

SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "ash", "fish")
_STDIN = ("-", "/dev/stdin")
_INLINE_OPTIONS = {
    "python": ("-c",),
    "node": ("-e", "--eval", "-p", "--print"),
    "tsx": ("-e", "--eval"),
    "ts-node": ("-e", "--eval"),
    "ruby": ("-e",),
    "perl": ("-e", "-E"),
    "php": ("-r",),
    "lua": ("-e",),
    "rscript": ("-e",),
    "julia": ("-e",),
    "elixir": ("-e", "--eval"),
    "osascript": ("-e",),
}


@models(" ".join((*SHELLS, "source", ".")))
def run_shell(call: Call, shell: Shell) -> str | None:
    if call.has("-n", "--version"):
        return UNKNOWN
    if call.program in ("source", "."):
        return _run_shell_file(call.operands, call, shell)
    with shell.apart():
        if call.has("-c"):
            return shell.script(call.subcommand, call.stdin, call.operands[1:])
        if call.has("-s") or not call.operands:
            shell.inquiry.may_change |= not call.stdin
            return shell.script(call.stdin)
        return _run_shell_file(call.operands, call, shell)


def _run_shell_file(words: list[str], call: Call, shell: Shell) -> str:
    if not words or words[0] in _STDIN:
        return shell.script(call.stdin)
    shell.inquiry.may_change = True
    place = shell.files.mention(words[0])
    if place.is_secret:  # Loading variables shows none of them.
        return ""
    if place.path in shell.files.written:
        return shell.script(shell.files.written[place.path], call.stdin, words)
    return shell.run([words[0] if "/" in words[0] else f"./{words[0]}", *words[1:]], call.stdin)


def run_file(call: Call, shell: Shell) -> None:
    """A program that is named by its path may have been downloaded or written a moment ago."""
    content = shell.files.content_of(shell.files.mention(call.path))
    is_saved = content == UNKNOWN
    if is_saved:
        content = shell.files.saved_text(call.path)
    language = language_of(call.path, content)
    with shell.apart():
        if DOWNLOADED in content:
            shell.flag(privilege.DOWNLOAD)
        elif is_saved and language in SHELLS:
            review_saved_script(content, [call.path, *call.arguments], shell)
        elif not is_saved and language in _INLINE_OPTIONS:
            review_code(language, content, shell)
        elif not is_saved:
            shell.script(content, call.stdin, [call.path, *call.arguments])


def language_of(path: str, content: str) -> str:
    if content.startswith("#!"):
        words = [word for word in content[2:200].partition("\n")[0].split() if word[0] != "-"]
        return next((name for name in map(program_name, words) if name != "env"), "")
    return "sh" if path.endswith((".sh", ".bash", ".zsh")) else ""


def review_saved_script(text: str, arguments: Sequence[str], shell: Shell) -> None:
    """A project's scripts are full of what cannot be known ahead, so only what is plainly risky counts."""
    if (text, *arguments) not in shell.scripts_seen:
        shell.scripts_seen.add((text, *arguments))
        wrote = shell.inquiry.writes
        with shell.apart(), shell.inquiry.keeping(lambda rule: not rule.id.startswith("unclear.")):
            shell.script(text, "", arguments)
        shell.inquiry.writes = wrote


@models(" ".join(_INLINE_OPTIONS))
def run_interpreter(call: Call, shell: Shell) -> str | None:
    if call.arguments in (["--version"], ["-V"], ["-v"]):
        return UNKNOWN
    shell.inquiry.may_change = True
    if call.program == "python" and (modules := call.values("-m")):
        place = next(at for at, word in enumerate(call.arguments) if word.endswith(modules[0]))
        return shell.run([modules[0], *call.arguments[place + 1 :]], call.stdin)
    if code := "\n".join(call.values(*_INLINE_OPTIONS[call.program])):
        if call.program == "node" and call.has("-p", "--print"):
            code = f"console.log({code})" if is_known(code[:1]) else code
        edits = call.program in ("perl", "ruby") and call.has("-i")
        for name in call.operands:
            shell.files.write(name, append=True) if edits else shell.files.read(name)
        return review_code(call.program, code, shell) + derived_from(call.stdin)
    if not call.operands or call.subcommand in _STDIN:
        return review_code(call.program, call.stdin, shell) if not call.has("--test", "-S") else UNKNOWN
    content = (
        DOWNLOADED
        if "://" in call.subcommand
        else shell.files.content_of(shell.files.mention(call.subcommand))
    )
    if content != UNKNOWN:
        return review_code(call.program, content, shell)
    script = call.subcommand if "/" in call.subcommand else f"./{call.subcommand}"
    return shell.run([script, *call.operands[1:]], call.stdin) if is_known(script) else UNKNOWN


@models("deno rails manage.py artisan")
def run_console(call: Call, shell: Shell) -> None:
    """Frameworks run inline code too. Their other commands are left to the patterns."""
    if call.subcommand in ("eval", "runner", "shell", "tinker"):
        language = {"deno": "node", "rails": "ruby", "manage.py": "python", "artisan": "php"}[call.program]
        review_code(
            language,
            "\n".join(call.operands[1:] + call.values("--command", "--execute")) or call.stdin,
            shell,
        )
    elif call.subcommand == "dbshell":
        shell.run(["psql", "-c", call.stdin])
    elif call.program == "deno" and DOWNLOADED in call.stdin and "-" in call.operands:
        shell.flag(privilege.DOWNLOAD)


def review_code(language: str, code: str, shell: Shell) -> str:
    if DOWNLOADED in code:
        shell.flag(privilege.DOWNLOAD)
    elif code and not is_known(code.strip()[:1]):
        shell.flag(unclear.CODE)
    elif code:
        from agw_actors.guardian.review.inline import review_inline  # Most hook runs need none of it.

        return review_inline(language, code, shell)
    return UNKNOWN
