"""A task's git branch, and where it is checked out."""

import re

from msgspec import Struct

_LONGEST_SLUG = 40  # Characters, which may take four bytes each.


class Worktree(Struct, frozen=True):
    path: str  # On the machine of the agents that use it.
    uncommitted: int = 0  # Files, when a turn there last ended.


def branch_for(task_id: str, name: str) -> str:
    """Git and a shell take it as it is, whatever the name. The id keeps namesakes apart."""
    slug = "-".join(re.findall(r"[^\W_]+", name.lower()))[:_LONGEST_SLUG].rstrip("-")
    return f"agw/{slug or 'task'}-{task_id[-6:]}"
