from fastapi import APIRouter
from fastapi.responses import PlainTextResponse

from serve_app.web import TheWeb

router = APIRouter(tags=["gateway"])


@router.get("/metrics", response_class=PlainTextResponse)
async def get_metrics(web: TheWeb) -> PlainTextResponse:
    """AGW's and Ray's, for Prometheus."""
    return PlainTextResponse(await web.metrics(), media_type="text/plain; version=0.0.4")
