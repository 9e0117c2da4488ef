from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from agw_actors.domain.errors import Forbidden
from serve_app.door import TheVisitor, for_members
from serve_app.web import TheWeb

router = APIRouter(tags=["gateway"])


@router.get("/metrics", response_class=PlainTextResponse)
@for_members
async def get_metrics(visitor: TheVisitor, web: TheWeb) -> PlainTextResponse:
    """AGW's and Ray's, for Prometheus."""
    if visitor.rooms is not None:
        raise Forbidden("The metrics are of all rooms, so they need a token that is limited to none.")
    return PlainTextResponse(await web.metrics(), media_type="text/plain; version=0.0.4")
