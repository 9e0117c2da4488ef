"""Package managers and task runners, which run what a project has named."""

import json
import shlex

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN
from agw_actors.guardian.review.programs.interpreters import review_saved_script
from agw_actors.guardian.review.programs.names import judge_migration, judge_task
from agw_actors.guardian.review.programs.registry import after, models
from agw_actors.guardian.review.programs.wrappers import launch
from agw_actors.guardian.review.rules import privilege
from agw_actors.guardian.review.rules.lists import names
from agw_actors.guardian.review.shell.walker import Shell

_OWN_COMMANDS = names("""
    install i ci add remove rm uninstall update up upgrade ls list view info outdated why explain audit init
    create link unlink pack prune dedupe cache store config version publish unpublish search help
    """)
_ADDRESSES = ("http://", "https://", "git+", "github:", "gist:")


@models("npx bunx pnpx uvx")
def run_package(call: Call, shell: Shell) -> str:
    shell.inquiry.may_change = True
    if any(name.startswith(_ADDRESSES) for name in (call.subcommand, *call.values("-p", "--package"))):
        shell.flag(privilege.PACKAGE_FROM_URL)
        return UNKNOWN
    return "".join(map(shell.script, call.values("-c", "--call"))) + launch(call.operands, call, shell)


@models("npm pnpm yarn bun")
def package_manager(call: Call, shell: Shell) -> str | None:
    verb, *others = call.operands[2 * (call.subcommand == "workspace") :] or [""]
    if call.program == "bun" and call.has("-e", "--eval"):
        return shell.run(["node", *call.arguments], call.stdin)
    if call.program == "bun" and "-" in call.operands:
        return shell.run(["node"], call.stdin)
    if verb in ("exec", "dlx", "x"):
        return shell.run(["npx", *after(call, verb)], call.stdin)
    if not verb or verb in _OWN_COMMANDS:
        return None
    shell.inquiry.may_change = True
    task = others[0] if verb in ("run", "run-script") and others else verb
    arguments = after(call, task)
    if call.program == "npm":  # It keeps the options before -- for itself.
        arguments = after(call, "--")
    if not Call(["task", *arguments]).is_rehearsal:
        judge_task(task, shell)
        judge_migration(call, shell)
    scripts = _package_scripts(shell)
    for name in (f"pre{task}", task, f"post{task}"):
        if isinstance(script := scripts.get(name), str):
            review_saved_script(f"{script} {shlex.join(arguments) * (name == task)}", [], shell)
    if task not in scripts and call.program != "npm":  # These run an installed program by its name too.
        return shell.run([task, *arguments], call.stdin)
    return UNKNOWN


def _package_scripts(shell: Shell) -> dict[str, object]:
    try:
        return dict(json.loads(shell.files.saved_text("package.json"))["scripts"])
    except (ValueError, KeyError, TypeError):
        return {}


@models(
    "make just task rake gradle mage invoke inv fab nox tox turbo nx lerna ninja bazel mix rebar3 ant sbt"
)
def run_tasks(call: Call, shell: Shell) -> str | None:
    if call.arguments == ["--version"]:
        return None
    shell.inquiry.may_change = True
    makefiles = call.values("-f", "--file") or ["Makefile"] * (call.program == "make")
    if any(DOWNLOADED in (call.stdin if name == "-" else shell.files.read(name)) for name in makefiles):
        shell.flag(privilege.DOWNLOAD)
    if not call.is_rehearsal and not call.has("-n", "--just-print", "--list", "--summary"):
        for task in _tasks_of(call):
            if "=" not in task and "/" not in task and "ToMavenLocal" not in task:
                judge_task(task, shell)
        judge_migration(call, shell)
    return UNKNOWN


def _tasks_of(call: Call) -> list[str]:
    if call.program == "nx" and call.subcommand in ("test", "build", "lint", "serve", "e2e"):
        return []  # A project's name follows.
    is_erlang = call.program in ("mix", "rebar3")  # Their release is a build.
    return [task for task in call.operands if not (is_erlang and task == "release")]
