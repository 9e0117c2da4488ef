"""A verdict as the Review of the MCP tools."""

from typing import TypedDict

from agw_actors.guardian.review.verdict import Finding, Language, Risk, Rule, Text, Verdict

_SHELL = Rule(
    "flags.shell",
    "medium",
    Text("Runs a command, and allowShell is not set.", "要运行命令，但没有设置 allowShell。"),
    Text("Set allowShell if the user lets you run commands.", "用户允许运行命令时，请设置 allowShell。"),
)
_WRITES = Rule(
    "flags.writes",
    "medium",
    Text("Writes files, and allowWrites is not set.", "要写入文件，但没有设置 allowWrites。"),
    Text("Set allowWrites if the user lets you edit files.", "用户允许修改文件时，请设置 allowWrites。"),
)
_ROUTINE = Text("Routine work: no rule was met.", "常规操作，没有触发任何规则。")
_GO_AHEAD = Text("Go ahead.", "可以继续。")
_CHECKPOINT = Text("Checkpoint the files that will change first.", "请先为将要改动的文件创建检查点。")
_ASK = Text("Go ahead only once the user has approved this action.", "得到用户批准后才能执行。")


class Review(TypedDict):
    risk: Risk
    allowed: bool
    requiresCheckpoint: bool
    reasons: list[str]
    recommendedNextSteps: list[str]


def as_review(
    verdict: Verdict, *, allow_shell: bool, allow_writes: bool, language: Language = "en"
) -> Review:
    """The agent sets the two flags itself, so they clear routine work and nothing riskier."""
    unmet = [_SHELL] * (verdict.runs_shell and not allow_shell)
    unmet += [_WRITES] * (verdict.writes and not allow_writes)
    verdict = verdict._replace(findings=(*verdict.findings, *(Finding(rule, "") for rule in unmet)))
    allowed = verdict.risk == "low"
    needs_checkpoint = verdict.writes or (verdict.may_change and verdict.risk == "high")
    steps = [finding.rule.safer for finding in verdict.findings]
    steps += [_CHECKPOINT] * needs_checkpoint + [_GO_AHEAD if allowed else _ASK]
    return Review(
        risk=verdict.risk,
        allowed=allowed,
        requiresCheckpoint=needs_checkpoint,
        reasons=[finding.describe(language) for finding in verdict.findings] or [_ROUTINE(language)],
        recommendedNextSteps=list(dict.fromkeys(step(language) for step in steps)),
    )
