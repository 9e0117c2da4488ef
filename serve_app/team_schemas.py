"""What the API gives of agents, channels and nodes, under its public names."""

from datetime import UTC, datetime
from typing import Any, Literal, Self

from pydantic import ConfigDict, Field

from agw_actors.domain.team import Agent, AgentState, AsksFirst, ChannelSettings, ChannelState, Coverage
from agw_actors.usecases.views import AgentView, ChannelView, Overview
from serve_app.schemas import VERSION, Schema

_READ_ONLY = ("status", "pairing_code", "pairing_expires_at")
_FOR_MEMBERS = {"name", "type", "enabled", "is_master", "description", "aliases"}


class GuardianOut(Schema):
    """What Guardian can do about an agent that runs tools, as of its last probe."""

    asks_first: AsksFirst = Field(description="Whether its backend asks before commands and edits.")
    guarded: bool = Field(description="It always asks, and is not `trusted`. If not, it serves only owners.")
    can_undo: bool

    @classmethod
    def of(cls, coverage: Coverage | None, agent: Agent) -> Self | None:
        if coverage is None:
            return None
        return cls(
            asks_first=coverage.asks_first,
            guarded=coverage.guards(agent),
            can_undo=coverage.workspace is not None,
        )


class AgentStatus(Schema):
    state: AgentState
    detail: str
    guardian: GuardianOut | None = Field(description="Null if it runs no tools.")
    has_console: bool
    running: int
    queued: int


class AgentOut(Agent):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    status: AgentStatus

    @classmethod
    def of(cls, view: AgentView) -> Self:
        status = {
            "state": view.status.state,
            "detail": view.status.detail,
            "guardian": GuardianOut.of(view.coverage, view.settings),
            "has_console": view.has_console,
            "running": view.running,
            "queued": view.queued,
        }
        return cls.model_validate({**dict(view.settings), "status": status})

    def for_members(self) -> Self:
        """What `/users` tells."""
        status = self.status.model_copy(update={"detail": "", "has_console": False})
        return self.model_validate({**self.model_dump(include=_FOR_MEMBERS), "status": status})


class ChannelStatus(Schema):
    state: ChannelState
    detail: str
    unsent: int
    calls_this_month: int = Field(description="AGW's calls to the platform's API.")
    last_pong_at: datetime | None
    last_event_at: datetime | None


class ChannelOut(ChannelSettings):
    model_config = ConfigDict(json_schema_serialization_defaults_required=True)

    status: ChannelStatus
    pairing_code: str = Field(description="`/pair <code>` in a chat makes the sender an owner.")
    pairing_expires_at: datetime

    @classmethod
    def of(cls, view: ChannelView) -> Self:
        return cls.model_validate(
            {
                **dict(view.settings),
                "status": {
                    "state": view.status.state,
                    "detail": view.status.detail,
                    "unsent": view.unsent,
                    "calls_this_month": view.calls_this_month,
                    "last_pong_at": view.vitals.last_pong_at,
                    "last_event_at": view.vitals.last_event_at,
                },
                "pairing_code": view.pairing.code,
                "pairing_expires_at": view.pairing.expires_at,
            }
        )


class NodeOut(Schema):
    name: str
    address: str
    state: Literal["connected", "gone"]
    actors: tuple[str, ...] = Field(description="Such as `ledger`, `web` and `agent:coder`.")


class StatusOut(Schema):
    name: str
    version: str
    uptime_seconds: float
    dashboard_url: str | None = Field(description="Ray's dashboard.")
    agents: list[AgentOut]
    channels: list[ChannelOut]
    nodes: list[NodeOut]

    @classmethod
    def of(cls, overview: Overview, name: str, dashboard_url: str | None) -> Self:
        return cls(
            name=name,
            version=VERSION,
            uptime_seconds=datetime.now(UTC).timestamp() - overview.started_at,
            dashboard_url=dashboard_url,
            agents=[AgentOut.of(agent) for agent in overview.agents],
            channels=[ChannelOut.of(channel) for channel in overview.channels],
            nodes=[NodeOut.model_validate(node) for node in overview.nodes],
        )

    def for_members(self) -> Self:
        agents = [agent.for_members() for agent in self.agents]
        return self.model_copy(update={"agents": agents, "channels": [], "nodes": [], "dashboard_url": None})


def writable(fields: dict[str, Any]) -> dict[str, Any]:
    """Leaves out what only reads have, so that a client can send back what it read."""
    return {key: value for key, value in fields.items() if key not in _READ_ONLY}
