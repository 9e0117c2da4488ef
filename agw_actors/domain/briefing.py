"""What an agent is told about itself and its team."""

from functools import lru_cache
from hashlib import blake2b

from msgspec import Struct

from agw_actors.domain.roster import Roster
from agw_actors.domain.team import Agent
from agw_actors.domain.turns import NO_REPLY


class Briefing(Struct, frozen=True):
    text: str
    digest: str  # A session is briefed again when this changes.


_HOW_IT_WORKS = (
    "Each message starts with its speaker's name in brackets. Do not start yours that way. "
    "Answer in the language of the person who asked. "
    f"If you have nothing to add, answer exactly {NO_REPLY}."
)
_MENTIONS = (
    "Writing @ before an agent's name gives that agent a turn, so do it only to hand over work or to ask "
    "something, never to thank, greet or cite. Everybody sees your answer."
)
_RUNNING_A_BOARD = """\
This room is a task, and you run its board. Split the goal into cards, one list item each:
1. @name what to do, and what to hand back
2. @other what to do with that (after #1)
- Each @name opens a card, so write no @ when you only talk about someone. Without it, nothing is done.
- Cards run at the same time unless you state their order: (after #1, #2), or (after @name) for all of that
  member's cards in your reply. A card is given the results of those that it comes after.
- Cards are numbered in the order written. To redo or reassign one, add (replaces #3) to a new card.
- When nothing more can run, you get the results. Open more cards, or write the summary with no @ in it."""
_SENDING_FILES = "To send a file from your workspace, link to it in your answer: [name](attach:path)."
_NO_RULES = "This room has no rules now. Any earlier ones no longer hold."
_IN_A_WORKTREE = (
    "Your workspace is a git worktree on the branch {branch}, which this task's agents share. "
    "Stay in that folder and on that branch, and commit what you change."
)
_WORKING_ON_CARDS = (
    "This room is a task. When you are given a card, your answer is its result, so make it complete. "
    "If you cannot do it, start your answer with FAILED: and say why. "
    "To go on with a changed brief, start a line with @ and your own name, followed by that brief."
)


@lru_cache(maxsize=256)
def briefing_for(
    roster: Roster,
    name: str,
    *,
    in_task: bool,
    offline: frozenset[str],
    sends_files: bool,
    rules: str | None,
    branch: str | None,
) -> Briefing:
    """Only the master of a task is told who is `offline`. `rules` is None if the room never had any."""
    agent = roster.agents[name]
    runs_board = in_task and agent.is_master
    parts = [f"You are {name}, an agent in a group chat with people and other agents. {agent.description}"]
    if agent.is_master:
        parts.append("You are the master: messages that name nobody come to you.")
    if agent.instructions:
        parts.append(f"Your instructions:\n{agent.instructions}")
    if rules is not None:
        parts.append(f"This room's rules, in place of any earlier ones:\n{rules}" if rules else _NO_RULES)
    if others := [other for other in roster.enabled if other is not agent]:
        states = {
            other.name: "offline" if other.name in offline else "online" for other in others if runs_board
        }
        lines = "\n".join(_introduce(other, states.get(other.name)) for other in others)
        parts += [f"The other agents:\n{lines}", _RUNNING_A_BOARD if runs_board else _MENTIONS]
    if branch:
        parts.append(_IN_A_WORKTREE.format(branch=branch))
    if sends_files:
        parts.append(_SENDING_FILES)
    if in_task and not runs_board:
        parts.append(_WORKING_ON_CARDS)
    text = "\n\n".join(part.strip() for part in [*parts, _HOW_IT_WORKS])
    return Briefing(text, blake2b(text.encode(), digest_size=8).hexdigest())


def _introduce(agent: Agent, state: str | None) -> str:
    note = "the master" if agent.is_master else state
    return f"- {agent.name}{f' ({note})' if note else ''}: {agent.description}".rstrip(": ")
