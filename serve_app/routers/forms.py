import asyncio

from fastapi import APIRouter
from pydantic import Field

from agw_actors.backends.installed import find_programs
from serve_app import forms
from serve_app.schemas import Schema

router = APIRouter(prefix="/api", tags=["forms"])


class Program(Schema):
    name: str
    settings: dict[str, str] = Field(description="Those of an agent that uses it.")


@router.get("/forms/agents")
async def list_agent_types() -> list[forms.AgentType]:
    return await asyncio.to_thread(forms.agent_types)


@router.get("/forms/channels")
async def list_channel_types() -> list[forms.ChannelType]:
    return await asyncio.to_thread(forms.channel_types)


@router.get("/forms/config")
async def list_config_sections() -> list[forms.ConfigSection]:
    return forms.config_sections()


@router.get("/programs")
async def list_programs() -> list[Program]:
    """The agent programs that are on AGW's PATH."""
    return [
        Program(name=name, settings=settings) for name, settings in await asyncio.to_thread(find_programs)
    ]
