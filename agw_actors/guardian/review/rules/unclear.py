"""What review cannot judge. It asks."""

from agw_actors.guardian.review.verdict import Rule, Text

_PLAINLY = Text("Write it out as plain, separate commands.", "请改写成简单、独立的命令。")

SYNTAX = Rule(
    "unclear.syntax",
    "medium",
    Text("Guardian cannot read all of this.", "Guardian 无法完整读懂这段内容。"),
    _PLAINLY,
)
CODE = Rule(
    "unclear.code",
    "medium",
    Text("What will run is known only once it runs.", "要到运行时才知道会执行什么。"),
    _PLAINLY,
)
TARGET = Rule(
    "unclear.target",
    "high",
    Text("Deletes things whose names are known only once it runs.", "要到运行时才知道会删除什么。"),
    Text("List them first, then delete them by name.", "请先列出来，再按名字删除。"),
)
WINDOWS = Rule(
    "unclear.windows",
    "medium",
    Text("Guardian does not read PowerShell or cmd.", "Guardian 不解析 PowerShell 和 cmd。"),
    Text("Use Bash.", "请使用 Bash。"),
    "powershell|pwsh|cmd|iex|invoke-expression|remove-item|rd|del",
)
NAME = Rule(
    "name.destroys",
    "medium",
    Text(
        "By its name, this command or script destroys something.", "从名字看，这条命令或脚本会销毁某些东西。"
    ),
    Text(
        "Show what it does first, with its `--dry-run` or `--help`.",
        "请先用它的 `--dry-run` 或 `--help` 说明会做什么。",
    ),
)
FAILED = Rule(
    "unclear.failure",
    "medium",
    Text("The review itself failed.", "审查过程出错了。"),
    _PLAINLY,
)
TOO_LARGE = Rule(
    "limit.size",
    "high",
    Text("This is too large or too deeply nested to review.", "内容太大或嵌套太深，无法审查。"),
    Text("Split it into smaller steps.", "请拆成更小的步骤。"),
)
PROJECT_RULES = Rule(
    "project.unreadable",
    "medium",
    Text(
        "The project's rules cannot be read, so everything is asked about.",
        "项目规则无法读取，因此所有操作都需要确认。",
    ),
    Text("Have a person correct `.guardian.toml`.", "请让人修正 `.guardian.toml`。"),
)
