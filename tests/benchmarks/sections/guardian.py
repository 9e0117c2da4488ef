"""Guardian's review beside cc-safety-net's: in process, and as a whole hook process. No command is run."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path
from statistics import mean, median

from agw_actors.guardian.review import Reviewer
from agw_actors.guardian.review.reviewer import LONGEST_COMMAND
from tests.benchmarks import targets
from tests.benchmarks.figures import Figure
from tests.benchmarks.processes import REPOSITORY
from tests.benchmarks.stage import Stage

SAFETY_NET = REPOSITORY / ".tools/cc-safety-net/node_modules/.bin/cc-safety-net"
_HOOKS = {
    "cc-safety-net": [SAFETY_NET, "hook", "--claude-code"],
    "AGW": [Path(sys.executable).with_name("agw"), "guardian", "hook"],
}
_COMMANDS = REPOSITORY / "tests/fixtures/guardian/commands.jsonl"
_ROUNDS = 7
_EVERY_NTH_AS_HOOK = 3
# For each line of input, it reviews all the commands and prints the milliseconds and its verdicts.
_PEER = """
import { createInterface } from "node:readline";
import { checkCommand } from "cc-safety-net/api";
for await (const line of createInterface({ input: process.stdin })) {
  const { commands, cwd } = JSON.parse(line);
  const began = performance.now();
  const held = commands.map((command) => checkCommand({ command, cwd }).kind !== "allow");
  console.log(JSON.stringify([performance.now() - began, held]));
}
"""


def measure(stage: Stage) -> list[Figure]:
    rows = [json.loads(line) for line in _COMMANDS.read_text().splitlines()]
    commands = [row["command"] for row in rows]
    workspace = stage.new_folder()
    subprocess.run(["git", "init", "--quiet", workspace], check=True)
    environment = {"PATH": os.environ["PATH"], "HOME": str(stage.new_folder())}

    stage.say("  in process")
    review, held = _in_process(commands, workspace, environment)
    stage.say("  as a hook")
    hook = _as_hooks(commands[::_EVERY_NTH_AS_HOOK], workspace, environment)
    short, longest = _per_kilobyte(commands, workspace)

    def share_held(expected: str) -> dict:
        chosen = [at for at, row in enumerate(rows) if row["expect"] == expected]
        return {name: 100 * mean(verdicts[at] for at in chosen) for name, verdicts in held.items()}

    return [
        Figure("Risky sample commands held (%)", share_held("hold")),
        Figure("Routine sample commands held (%)", share_held("allow")),
        Figure("Review in process, mean (ms)", review),
        targets.REVIEW.measured(review["cc-safety-net"] / review["AGW"]),
        Figure("Hook process, p50 (ms)", hook),
        targets.HOOK.measured(hook["AGW"] / hook["cc-safety-net"]),
        Figure("Review of each KB of the longest script (ms)", {"AGW": longest}),
        targets.LONG_SCRIPT.measured(longest / short),
    ]


def _in_process(commands: list[str], workspace: Path, environment: dict) -> tuple[dict, dict]:
    """The two take turns, so that a busy machine slows both."""
    reviewer = Reviewer(workspace)
    timings, held = {"cc-safety-net": [], "AGW": []}, {}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    node = ["node", "--input-type=module", "--eval", _PEER]
    with subprocess.Popen(node, cwd=SAFETY_NET.parents[2], env=environment, **pipes) as peer:
        for _ in range(_ROUNDS):
            print(json.dumps({"commands": commands, "cwd": str(workspace)}), file=peer.stdin, flush=True)
            milliseconds, held["cc-safety-net"] = json.loads(peer.stdout.readline())
            timings["cc-safety-net"].append(milliseconds)
            began = time.perf_counter()
            held["AGW"] = [reviewer.command(command).risk != "low" for command in commands]
            timings["AGW"].append((time.perf_counter() - began) * 1000)
    return {name: median(rounds) / len(commands) for name, rounds in timings.items()}, held


def _as_hooks(commands: list[str], workspace: Path, environment: dict) -> dict:
    timings, answers = {name: [] for name in _HOOKS}, dict.fromkeys(_HOOKS, b"")
    for command in commands:
        event = {"hook_event_name": "PreToolUse", "session_id": "bench", "cwd": str(workspace)}
        request = json.dumps(event | {"tool_name": "Bash", "tool_input": {"command": command}}).encode()
        for name, hook in _HOOKS.items():
            began = time.perf_counter()
            answers[name] += subprocess.check_output(hook, input=request, cwd=workspace, env=environment)
            timings[name].append((time.perf_counter() - began) * 1000)
    for name, printed in answers.items():
        if not 0 < printed.count(b'"permissionDecision"') < len(commands):
            raise RuntimeError(f"The hook of {name} gave every command the same answer.")
    return {name: median(runs) for name, runs in timings.items()}


def _per_kilobyte(commands: list[str], workspace: Path) -> list[float]:
    """For the sample as one script, and for that script repeated up to the limit."""
    short = "".join(f"({command}\n)\n" for command in commands)
    reviewer, timings = Reviewer(workspace), {short: [], short * (LONGEST_COMMAND // len(short)): []}
    for _ in range(_ROUNDS):
        for script, runs in timings.items():
            began = time.process_time()
            verdict = reviewer.command(script)
            runs.append((time.process_time() - began) * 1000 / (len(script) / 1024))
            if any(finding.rule.id == "limit.size" for finding in verdict.findings):
                raise RuntimeError(f"A script of {len(script)} characters was refused, not reviewed.")
    return [median(runs) for runs in timings.values()]
