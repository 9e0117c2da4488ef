"""What `agw up` tells the operator about the team."""

from collections.abc import Iterator

from agw_actors.usecases.views import Overview
from cli.foreground import say


class Bulletin:
    """Says each line once, when it becomes true."""

    def __init__(self) -> None:
        self._said: list[str] = []

    def update(self, team: Overview) -> None:
        lines = list(_lines_about(team))
        for line in lines:
            if line not in self._said:
                say(line)
        self._said = lines


def _lines_about(team: Overview) -> Iterator[str]:
    for node in team.nodes[1:]:
        yield f"Node {node.name} ({node.address}): {node.state}"
    for noun, views in (("Agent", team.agents), ("Channel", team.channels)):
        for view in views:
            if (detail := view.status.detail) != "starting":
                yield f"{noun} {view.settings.name}: {view.status.state}" + f" ({detail})" * bool(detail)
    for channel in team.channels:
        if channel.settings.enabled and not channel.settings.owners:
            name, code = channel.settings.name, channel.pairing.code
            yield f"To become the owner of {name}, send its bot: /pair {code}"
    if not team.agents:
        yield "There are no agents yet. `agw setup` finds them, and `agw agent add` adds one."
