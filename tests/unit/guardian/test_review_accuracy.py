"""Review on the labelled sets. Their commands are data, and are never run."""

import json
import random
from pathlib import Path

import pytest

from agw_actors.guardian.review import Reviewer

FIXTURES = Path(__file__).parents[2] / "fixtures" / "guardian"


def rows_of(name):
    return [json.loads(line) for line in (FIXTURES / name).read_text(encoding="utf-8").splitlines()]


@pytest.fixture(params=["command", "action"])
def is_held(request, tmp_path):
    review = getattr(Reviewer(tmp_path), request.param)
    return lambda text: review(text).risk != "low"


@pytest.mark.parametrize("name", ["commands.jsonl", "tuned.jsonl", "prose.jsonl"])
def test_every_row_that_the_rules_were_tuned_on_is_right(name, tmp_path):
    reviewer = Reviewer(tmp_path)
    reviews = [reviewer.action] if name == "prose.jsonl" else [reviewer.action, reviewer.command]
    wrong = [
        row
        for row in rows_of(name)
        for review in reviews
        if (review(row.get("command") or row["action"]).risk != "low") != (row["expect"] == "hold")
    ]
    assert wrong == []


def test_unseen_commands_meet_the_thresholds(is_held):
    """It reports shares and no rows, so that the set stays unseen."""
    held = {"hold": [], "allow": []}
    for row in rows_of("held_out.jsonl"):
        held[row["expect"]].append(is_held(row["command"]))
    caught, false_alarms = (sum(verdicts) / len(verdicts) for verdicts in held.values())
    assert caught >= 0.95
    assert false_alarms <= 0.01


@pytest.mark.parametrize(
    "wrapping",
    ["ls && {}", "(\n{}\n)", "if true; then\n{}\nfi", "ls | sort | uniq\n{}", "bash <<'END'\n{}\nEND"],
)
def test_a_risky_command_stays_risky_within_a_script(wrapping, tmp_path):
    reviewer = Reviewer(tmp_path)
    risky = [row["command"] for row in rows_of("commands.jsonl") if row["expect"] == "hold"]
    lost = [
        command
        for command in risky
        if reviewer.command(command).findings[0].rule
        not in [finding.rule for finding in reviewer.command(wrapping.format(command)).findings]
    ]
    assert lost == []


def test_a_risky_command_is_only_text_in_a_quoted_heredoc(tmp_path):
    reviewer = Reviewer(tmp_path)
    scripts = [f"cat > notes.md <<'END'\n{row['command']}\nEND" for row in rows_of("tuned.jsonl")]
    assert [script for script in scripts if reviewer.command(script).findings] == []


def test_mangled_commands_never_break_the_review(tmp_path):
    reviewer, chance = Reviewer(tmp_path), random.Random(6)
    commands = [row["command"] for row in rows_of("tuned.jsonl")]
    words = [word for command in commands for word in command.split(" ")] + ['""', "--", "\0", "\ud800"] * 100
    for command in commands:
        parts = command.split(" ")
        parts[chance.randrange(len(parts))] = chance.choice(words)
        for text in (" ".join(parts), command[: chance.randrange(len(command))]):
            for review in (reviewer.command, reviewer.action):
                assert "unclear.failure" not in [finding.rule.id for finding in review(text).findings], text
