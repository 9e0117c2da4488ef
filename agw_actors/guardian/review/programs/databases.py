"""Database clients, and the statements that they are given."""

import re

from agw_actors.guardian.review.call import Call
from agw_actors.guardian.review.marks import DOWNLOADED, UNKNOWN, is_known
from agw_actors.guardian.review.programs.interpreters import review_code
from agw_actors.guardian.review.programs.names import aims_at_production, judge_task
from agw_actors.guardian.review.programs.registry import models
from agw_actors.guardian.review.rules import data, privilege, unclear
from agw_actors.guardian.review.shell.walker import Shell

_NOT_CODE = r"""'[^']*+'|"[^"]*+"|`[^`]*+`|--[^\n]*+|/\*(?:[^*]|\*(?!/))*+(?:\*/)?"""
_START = r"(?:^|[()$]|\b(?:begin|then|analyze)\b)\s*+"
_DROPS = rf"{_START}(?:drop|truncate)\s++\S|^\s*+alter\b.*\b(?:drop(?!\s+(?:not|default))|truncate|delete)\b"
_CHANGES = rf"{_START}(?:delete\s++\w|update\s++\S++(?:\s++\S++){{0,12}}?\s++set\b)|\bdetach\s+delete\b"
_GRANTS = r"^\s*+(?:grant|revoke|set\s+password|(?:create|alter)\s+(?:user|role|login))\b"
_DISRUPTS = (
    r"^\s*+(?:shutdown|alter\s+system|set\s+global|reset\s+master|purge)\b"
    r"|\bpg_terminate_backend\b|^\s*+\.restore"
)
_READS = (
    r"\s*+(?:(?:select|show|describe|desc|explain)\b(?!.*\b(?:into|analyze)\b)|\\[dlx]|\.(?:tables|schema)|$)"
)
_STATEMENT_OPTIONS = ("-c", "--command", "-e", "--execute", "-q", "-Q", "--query", "-cmd", "--sql")


def review_sql(text: str, shell: Shell) -> None:
    if DOWNLOADED in text:
        shell.flag(privilege.DOWNLOAD)
    for command in re.findall(r"^[ \t]*+(?:\\!|\.shell|\.system)\s(.*)", text, re.M):
        shell.script(command)
    code = re.sub(_NOT_CODE, lambda match: " x " if match[0][0] in "'\"`" else " ", text).lower()
    # A client's own commands end with the line.
    code = re.sub(r"^[ \t]*+[\\.].*", r"\g<0>;", code, flags=re.M)
    for statement in re.split(r";|\ngo\b", code):
        shell.inquiry.may_change |= not re.match(_READS, statement, re.S)
        if re.match(r"\s*+explain\b(?!.*analyze)", statement, re.S):
            continue
        if re.search(_DROPS, statement, re.S):
            shell.flag(data.DROP)
        elif re.search(_CHANGES, statement):
            shell.flag(data.CHANGE if re.search(r"\bwhere\b", statement) else data.DROP)
        elif re.search(_GRANTS, statement):
            shell.flag(privilege.ACCOUNTS)
        elif re.search(_DISRUPTS, statement):
            shell.flag(data.CHANGE)
        elif not is_known(statement.strip()[:1]):
            shell.flag(unclear.CODE)


@models(
    """
    psql pgcli mysql mycli mysqlsh sqlite3 sqlite litecli duckdb sqlcmd sqlplus usql cqlsh clickhouse-client
    clickhouse cockroach snowsql trino presto beeline hive spark-sql cypher-shell
    """
)
def sql_client(call: Call, shell: Shell) -> str:
    statements = call.values(*_STATEMENT_OPTIONS)
    if call.program in ("sqlite3", "sqlite", "duckdb", "cypher-shell"):
        shell.files.read(call.subcommand)
        statements += call.operands[call.program != "cypher-shell" :]
    scripts = call.values("-f", "--file", "-i", "-init") + [shell.input_file] * bool(shell.input_file)
    for name in scripts:
        judge_task(name.rpartition("/")[2], shell)
        content = shell.files.read(name)
        statements.append(shell.files.saved_text(name) if content == UNKNOWN else content)
    is_unseen = bool(scripts) or call.stdin == UNKNOWN
    shell.inquiry.may_change |= is_unseen or call.has("-o", "--output")
    if is_unseen and aims_at_production(call, shell):
        shell.flag(data.CHANGE)
    if call.subcommand == ":memory:" and not any(text.lstrip()[:1] == "." for text in statements):
        shell.inquiry.may_change = True
        return UNKNOWN
    for text in [*statements, call.stdin * (call.stdin != UNKNOWN)]:
        review_sql(text, shell)
    return UNKNOWN


@models("bq wrangler turso influx prisma wp")
def with_sql(call: Call, shell: Shell) -> None:
    if not {"query", "execute", "shell"}.isdisjoint(call.operands[:2]) or call.has("-execute"):
        for text in [*call.operands[1:], *call.values("--command"), call.stdin]:
            if " " in text:
                review_sql(text, shell)


@models("mongosh")
def mongo_shell(call: Call, shell: Shell) -> str:
    shell.inquiry.may_change = True
    for name in call.values("-f", "--file") + [name for name in call.operands if name.endswith(".js")]:
        judge_task(name.rpartition("/")[2], shell)
    return review_code("node", "\n".join([*call.values("--eval"), call.stdin]).strip(), shell)


@models("redis-cli")
def redis(call: Call, shell: Shell) -> None:
    if not call.operands:
        for line in call.stdin.splitlines():
            if line.strip():
                shell.run(["redis-cli", *line.split()])
