"""The FastAPI application."""

from pathlib import Path

from fastapi import Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.middleware.gzip import GZipMiddleware
from fastapi.responses import JSONResponse

from agw_actors.domain import errors
from agw_actors.domain.messages import storable
from serve_app.door import check_route
from serve_app.guard import LARGEST_BODY, Guard
from serve_app.routers import (
    access,
    agents,
    analytics,
    archive,
    budgets,
    channels,
    chat,
    console,
    draining,
    files,
    forms,
    gateway,
    guardian,
    login,
    metrics,
    plans,
    rooms,
    schedules,
    tasks,
    team,
    voice,
)
from serve_app.schemas import VERSION, Problem
from serve_app.web import Web

PAGE = Path(__file__).parent / "page"  # Built from ui/.

_ROUTERS = (
    *(login, gateway, agents, channels, team, rooms, tasks, chat, files, guardian, console, voice),
    *(analytics, budgets, schedules, archive, metrics, forms, access, plans, draining),
)

_STATUS_OF: dict[type[Exception], int] = {
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.TooFast: 429,
    errors.Unavailable: 503,
}


def describe_api() -> FastAPI:
    """The routes alone, which is all that their OpenAPI description needs."""
    app = FastAPI(
        title="AGW",
        version=VERSION,
        description="All but `/health` and `/api/login` need `Authorization: Bearer <token>` or the cookie.",
        docs_url=None,  # These two pages load scripts from another host.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=LARGEST_BODY,
        strict_content_type=False,  # `curl -d` works. Other sites are kept out by the guard.
        dependencies=[Depends(check_route)],
        responses={"4XX": {"model": Problem}},
    )
    for module in _ROUTERS:
        app.include_router(module.router)
    return app


def build_app(web: Web) -> Guard:
    app = describe_api()
    app.state.web = web
    app.add_exception_handler(errors.Refused, _refused)
    app.add_exception_handler(RequestValidationError, _malformed)
    if PAGE.is_dir():
        app.frontend("/", directory=PAGE, fallback=None)
    app.add_middleware(GZipMiddleware, compresslevel=4)
    return Guard(app, web)


async def _refused(_: Request, refusal: Exception) -> JSONResponse:
    return JSONResponse({"detail": storable(str(refusal))}, _STATUS_OF.get(type(refusal), 400))


async def _malformed(request: Request, error: Exception) -> JSONResponse:
    assert isinstance(error, RequestValidationError)
    problems = [
        {**problem, "loc": (), "msg": f"The body is not valid JSON: {problem['ctx']['error']}"}
        if problem["type"] == "json_invalid"
        else {**problem, "loc": problem["loc"][1:] or problem["loc"]}
        for problem in error.errors()
    ]
    return await _refused(request, errors.Invalid(errors.describe_problems(problems)))
