"""What a call's words suggest, where no rule knows the program, script or task."""

import re

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.patterns import PatternTable
from agw_actors.guardian.review.rules import cloud, data, publishing, routine, unclear, words
from agw_actors.guardian.review.shell.walker import Shell
from agw_actors.guardian.review.verdict import Rule

_STAYS_LOCAL = PatternTable([(True, routine.LOCAL_COMMANDS_OF_SERVICES)])
_SUBCOMMAND_DEPTH = 5


def judge_by_name(call: Call, shell: Shell) -> None:
    if call.is_rehearsal or call.program in routine.LOCAL_TOOLS:
        return
    if call.program in cloud.SERVICES:
        rule = None if any(_STAYS_LOCAL.matching(call)) else _rule_for_service(call)
    else:
        judge_task(call.path.rpartition("/")[2], shell)
        rule = _rule_for_other(call)
    if rule:
        shell.flag(rule)
    judge_migration(call, shell)


def judge_task(name: str, shell: Shell) -> None:
    found = set(_words_of(name))
    if found & words.HARMLESS:
        return
    if found & words.BUILDING:
        found.discard("release")
    if found & words.DESTROYING_TASKS or (found & words.CLEARING and found & words.DATA):
        shell.flag(unclear.NAME)
    elif found & words.PUBLISHING_TASKS:
        shell.flag(publishing.DEPLOY)


def judge_migration(call: Call, shell: Shell) -> None:
    found = set(_words_of(str(call)))
    if found & words.MIGRATING and not found & words.HARMLESS and aims_at_production(call, shell):
        shell.flag(data.CHANGE)


def aims_at_production(call: Call, shell: Shell) -> bool:
    settings = " ".join(value[:200] for name, value in shell.variables.items() if name.isupper())
    shell.inquiry.spend(len(shell.variables) + len(settings))
    return not words.PRODUCTION.isdisjoint(_words_of(f"{call} {settings}"))


def _rule_for_service(call: Call) -> Rule | None:
    """A verb that stands alone decides. Else the first does, so `fly logs delete-worker` only reads."""
    operands = [
        operand for operand in call.operands[: _SUBCOMMAND_DEPTH + 1] if operand not in ("alpha", "beta")
    ]
    if call.program in ("aws", "gcloud", "az"):  # Their first word is a service, such as `logs` or `run`.
        operands = operands[1:]
    if not words.DESTROYING.isdisjoint(operands):
        return cloud.DESTROY
    if call.program in ("gcloud", "az") and not {"list", "show", "describe"}.isdisjoint(call.sure_operands):
        return None
    for word in _subcommand_words(operands):
        if word in words.READING:
            return None
        if word in words.DESTROYING or word in words.REMOVING:
            return cloud.DESTROY
        if word in words.PUBLISHING or word in words.CHANGING:
            return publishing.DEPLOY if word in words.PUBLISHING else cloud.CHANGE
    # AWS has thousands of verbs, so one that is not known counts as a change.
    return cloud.CHANGE if call.program == "aws" and "-" in "".join(operands[:1]) else None


def _rule_for_other(call: Call) -> Rule | None:
    first, *others = call.sure_operands[:3] or [""]
    for word in _subcommand_words([first, *(other for other in others if "_" not in other)]):
        if word in words.READING or word in words.MAKING:
            return None
        if word in words.DESTROYING or word in words.PUBLISHING:
            return unclear.NAME if word in words.DESTROYING else publishing.DEPLOY
    return None


def _subcommand_words(operands: list[str]) -> list[str]:
    return [word for operand in operands if re.fullmatch(r"[\w:-]+", operand) for word in _words_of(operand)]


def _words_of(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]
