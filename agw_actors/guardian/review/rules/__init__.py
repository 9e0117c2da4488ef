"""The rules, as data: what is held and why, and what review knows of programs and files."""

from agw_actors.guardian.review.rules import (
    cloud,
    data,
    files,
    git,
    privilege,
    publishing,
    secrets,
    system,
    unclear,
)
from agw_actors.guardian.review.verdict import Rule

RULES = tuple(
    rule
    for module in (files, git, data, cloud, system, publishing, secrets, privilege, unclear)
    for rule in vars(module).values()
    if isinstance(rule, Rule)
)
