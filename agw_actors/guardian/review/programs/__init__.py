"""What programs do. A call meets the rules' patterns, then its program's model or the general checks."""

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, derived_from, is_known
from agw_actors.guardian.review.patterns import PatternTable
from agw_actors.guardian.review.programs import (  # noqa: F401  Each module registers its models.
    builtins,
    containers,
    databases,
    edits,
    filesystem,
    git,
    interpreters,
    names,
    network,
    tasks,
    text,
    wrappers,
)
from agw_actors.guardian.review.programs.registry import MODELS, is_read_only
from agw_actors.guardian.review.rules import RULES, cloud, privilege, routine, secrets, unclear
from agw_actors.guardian.review.shell.walker import Shell

_RULES = PatternTable((rule, rule.commands) for rule in RULES)
_SHELL_SETUP = PatternTable([(True, routine.SHELL_SETUP)], strict=True)
_USUAL_FOLDERS = ("/bin", "/usr/bin", "/usr/local/bin", "/sbin", "/usr/sbin", "/opt/homebrew/bin")
_WITH_SUBCOMMANDS = cloud.SERVICES | {"git", "docker", "kubectl", "helm", "terraform", "gh", "npm"}
_INSTALLERS = {"dpkg", "rpm", "apt", "apt-get", "pip", "java", "installer", "msiexec", "tclsh", "expect"}


def judge(call: Call, shell: Shell) -> str:
    if not is_known(call.program) or "*" in call.program or "?" in call.program:
        shell.flag(privilege.DOWNLOAD if DOWNLOADED in call.path else unclear.CODE)
        return UNKNOWN
    if "/" in call.path:
        shell.inquiry.may_change |= call.path.rpartition("/")[0] not in _USUAL_FOLDERS
        interpreters.run_file(call, shell)
    _apply_patterns(call, shell)
    model = MODELS.get(call.program)
    output = model(call, shell) if model else None
    return _general_checks(call, shell) if output is None else output


def is_known_program(name: str) -> bool:
    tables = (MODELS, _RULES, cloud.SERVICES, routine.NAMES_ONLY, routine.READERS, routine.LOCAL_TOOLS)
    return any(name in table for table in tables)


def _apply_patterns(call: Call, shell: Shell) -> None:
    for rule in shell.inquiry.project.commands.matching(call):
        shell.flag(rule)
    if not call.is_rehearsal:
        for rule in _RULES.matching(call):
            shell.flag(rule)
    if call.program in _WITH_SUBCOMMANDS and not is_known(call.subcommand) and 0 not in call.maybe_values:
        shell.flag(unclear.CODE)


def _general_checks(call: Call, shell: Shell) -> str:
    if call.program in routine.NAMES_ONLY:
        for operand in call.operands:
            shell.files.mention(operand)
        return UNKNOWN
    if call.program in routine.READERS:
        return text.read_operands(call, shell, call.operands)
    if any(_SHELL_SETUP.matching(call)):
        return ":"
    shell.inquiry.may_change |= not is_read_only(call)
    if call.program == "agw" and call.operands[:2] == ["guardian", "review"]:
        return UNKNOWN
    if shell.inquiry.places.names_protected(str(call)):
        shell.flag(secrets.GUARDIAN)
    for value in call.values(*call.options):  # As in --env-file .env, a program may use a secret unseen.
        shell.files.mention(value)
    takes_names = call.program in _WITH_SUBCOMMANDS or call.program in routine.LOCAL_TOOLS
    for operand in call.sure_operands:
        if "/" in operand or operand[:1] == "." or not takes_names:
            shell.files.read(operand)
    given = (shell.files.content_of(shell.files.locate(operand)) for operand in call.operands)
    if call.program in _INSTALLERS and DOWNLOADED in given:
        shell.flag(privilege.DOWNLOAD)
    names.judge_by_name(call, shell)
    return derived_from(call.stdin)
