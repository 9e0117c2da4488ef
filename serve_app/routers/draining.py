from fastapi import APIRouter
from pydantic import Field

from agw_actors.usecases import draining
from serve_app.schemas import Done, Schema
from serve_app.web import TheWeb

router = APIRouter(prefix="/api/drain", tags=["gateway"])


class UnfinishedOut(Schema):
    agent: str
    room: str
    seconds: float
    waits_for_person: bool


class DrainingOut(Schema):
    turns: list[UnfinishedOut]
    restores: int = Field(description="Undos and redos that are under way.")
    unsent: int = Field(description="Messages that connected channels have yet to send.")
    queued: int = Field(description="Turns that wait until the drain is over.")


@router.post("")
async def drain(web: TheWeb) -> DrainingOut:
    """No turn starts until 20 s after the last such call. Gives what is still under way."""
    return DrainingOut.model_validate(await web.ledger.run(draining.drain))


@router.delete("")
async def end_drain(web: TheWeb) -> Done:
    await web.ledger.run(draining.end_drain)
    return Done()
