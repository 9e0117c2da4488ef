"""The admin password, of which only a hash is kept."""

import secrets
from typing import Any

from argon2 import PasswordHasher
from argon2.exceptions import InvalidHashError, VerificationError

from agw_actors.domain.errors import Invalid
from agw_actors.domain.messages import storable
from agw_actors.settings.config import ConfigFile

_HASHER = PasswordHasher()


def matches(password_hash: str, password: str) -> bool:
    try:
        return _HASHER.verify(password_hash, storable(password))
    except (VerificationError, InvalidHashError):
        return False


def hashed(password: str) -> dict[str, Any]:
    """The change to the `admin` settings that makes this the password."""
    if not password:
        raise Invalid("The password must not be empty.")
    return {"password": None, "password_hash": _HASHER.hash(storable(password))}


def settle_password(config_file: ConfigFile, given: str | None) -> str | None:
    """Hashes a password that was given in plain text. If there is none at all, makes one and returns it."""
    admin = config_file.load().admin
    generated = None if given or admin.password or admin.password_hash else secrets.token_urlsafe(12)
    if password := given or admin.password or generated:
        # A new hash ends every login, so the same password keeps the one that it has.
        same = matches(admin.password_hash, password)
        config_file.change({"admin": {"password": None} if same else hashed(password)})
    return generated
