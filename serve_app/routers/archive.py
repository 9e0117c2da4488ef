import asyncio
from collections.abc import AsyncIterator
from typing import Annotated

from fastapi import APIRouter, Query
from fastapi.responses import StreamingResponse

from agw_actors.domain.errors import Invalid
from agw_actors.store.analytics.views import ViewName
from agw_actors.store.exports import Export, Format, export_ledger, export_views, read_export
from agw_actors.usecases import retention
from agw_actors.usecases.views import get_room
from serve_app.routers.periods import ThePeriod
from serve_app.schemas import Done
from serve_app.web import TheWeb

router = APIRouter(prefix="/api", tags=["archive"])

_BETWEEN_PIECES_SECONDS = 0.01  # They take the same way as chat, and must leave it room.


@router.post("/exports")
async def create_exports(
    web: TheWeb,
    period: ThePeriod,
    view: Annotated[tuple[ViewName, ...], Query(description="May be repeated.")] = ("messages",),
    format: Format = "csv",
    task_id: str | None = None,
) -> list[Export]:
    """Writes a file for each view, all as of one moment."""
    if format == "md" and (task_id is None or view != ("messages",)):
        raise Invalid("Markdown is for the messages of one room. Name the room.")
    if task_id is not None:
        await web.ledger.run(get_room, task_id)
    return await web.ledger.copy(export_views, list(dict.fromkeys(view)), format, period, task_id)


@router.post("/exports/ledger")
async def copy_ledger(web: TheWeb) -> Export:
    """The part of `agw backup` that only the gateway can do. It holds no secrets."""
    return await web.ledger.copy(export_ledger)


@router.get("/exports/{export_id}", response_class=StreamingResponse)
async def fetch_export(export_id: str, web: TheWeb) -> StreamingResponse:
    """Once, within an hour."""

    async def pieces(piece: bytes) -> AsyncIterator[bytes]:
        offset = 0
        while piece:
            yield piece
            offset += len(piece)
            await asyncio.sleep(_BETWEEN_PIECES_SECONDS)
            piece = await web.ledger.read(read_export, export_id, offset)

    first = await web.ledger.read(read_export, export_id, 0)
    headers = {
        "Content-Disposition": f'attachment; filename="{export_id.partition("-")[2]}"',
        "Content-Encoding": "identity",  # Compressing it here would hold up every socket.
    }
    return StreamingResponse(pieces(first), 200, headers, "application/octet-stream")


@router.post("/tasks/{task_id}/purge")
async def purge_task(task_id: str, web: TheWeb) -> Done:
    """Erases a deleted task for good. What its turns cost and its audit trail stay."""
    await web.ledger.run(retention.purge_task, task_id)
    return Done()
