"""Somebody on the page or the API, and the rooms that are open to them."""

from hashlib import sha256

from msgspec import Struct

from agw_actors.domain.access import ADMIN, Asker
from agw_actors.domain.errors import NotFound

KEY_PREFIX = "agw_"  # Of tokens and members' logins. It lets a scanner for secrets find one.


class Visitor(Struct, frozen=True):
    asker: Asker  # Who they are in what names no room.
    is_admin: bool = False
    rooms: dict[str, Asker] | None = None  # Who they are in each of their rooms. None opens all.
    expires_at: float | None = None

    def sees(self, room_id: str) -> bool:
        return self.rooms is None or room_id in self.rooms

    def in_room(self, room_id: str) -> Asker:
        """To them, the others' rooms do not exist."""
        if not self.sees(room_id):
            raise no_such_room(room_id)
        return self.asker if self.rooms is None else self.rooms[room_id]

    def still_holds(self, earlier: "Visitor") -> bool:
        """Whether all that they have been shown is still right."""
        if self.rooms is None or earlier.rooms is None:
            return self == earlier
        return self.asker == earlier.asker and earlier.rooms.keys() <= self.rooms.keys()


THE_ADMIN = Visitor(Asker(ADMIN), is_admin=True)


def no_such_room(room_id: str) -> NotFound:
    return NotFound(f"There is no room {room_id[:80]!r}.")


def digest_of(secret: str) -> str:
    """All that is stored of a key. Keys are random, so a fast hash will do."""
    return sha256(secret.encode("utf-8", "replace")).hexdigest()
