"""Who is behind a connection, and which routes are open to others than the admin."""

from collections.abc import Callable
from typing import Annotated, Any, TypeVar

from fastapi import Depends
from starlette.requests import HTTPConnection

from agw_actors.domain.access import Asker
from agw_actors.domain.errors import Forbidden
from agw_actors.domain.visitors import Visitor
from serve_app.visits import Visit

Route = TypeVar("Route", bound=Callable[..., Any])

_FOR_MEMBERS: set[Callable[..., Any]] = set()


def for_members(route: Route) -> Route:
    """Opens a route to members and tokens. A room in its path is checked for it; all else it must check."""
    _FOR_MEMBERS.add(route)
    return route


async def check_route(connection: HTTPConnection) -> None:
    """Runs before every route, so that a new one is the admin's until it is opened on purpose."""
    if (visit := connection.scope.get("visit")) is None or visit.visitor.is_admin:
        return
    if connection.scope.get("endpoint") not in _FOR_MEMBERS:
        raise Forbidden("Only the admin can do that.")
    if (room_id := connection.path_params.get("task_id")) is not None:
        visit.visitor.in_room(room_id)


async def _visit(connection: HTTPConnection) -> Visit:
    visit: Visit = connection.scope["visit"]
    return visit


async def _visitor(connection: HTTPConnection) -> Visitor:
    return (await _visit(connection)).visitor


async def _asker(connection: HTTPConnection) -> Asker:
    return (await _visitor(connection)).in_room(connection.path_params["task_id"])


TheVisit = Annotated[Visit, Depends(_visit)]
TheVisitor = Annotated[Visitor, Depends(_visitor)]
TheAsker = Annotated[Asker, Depends(_asker)]  # In the room that the path names.
