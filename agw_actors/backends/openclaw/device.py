"""AGW's identity as one of OpenClaw's paired devices."""

import os
import sys
from base64 import urlsafe_b64encode
from hashlib import sha256
from pathlib import Path
from typing import Any

from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from agw_actors.backends.openclaw import wire
from agw_actors.backends.protocol import BackendError

_PROTOCOL = 4
_CLIENT = "cli"  # OpenClaw knows a fixed list of clients.
_ROLE = "operator"
_SCOPE = "operator.admin"  # No lesser scope may send text that is never taken for a command.


def introduction(key_file: Path, token: str, challenge: wire.Challenge) -> dict[str, Any]:
    """The parameters of `connect`, signed with this device's key."""
    key = _key(key_file)
    public = key.public_key().public_bytes_raw()
    device_id = sha256(public).hexdigest()
    claims = [device_id, _CLIENT, _CLIENT, _ROLE, _SCOPE, str(challenge.ts), token, challenge.nonce]
    signature = key.sign("|".join(["v3", *claims, sys.platform, ""]).encode())
    return {
        "minProtocol": _PROTOCOL,
        "maxProtocol": _PROTOCOL,
        "client": {
            "id": _CLIENT,
            "mode": _CLIENT,
            "displayName": "AGW",
            "version": "1",
            "platform": sys.platform,
        },
        "role": _ROLE,
        "scopes": [_SCOPE],
        "caps": ["tool-events", "exec-approvals"],
        "auth": {"token": token} if token else {},
        "device": {
            "id": device_id,
            "publicKey": _base64(public),
            "signature": _base64(signature),
            "signedAt": challenge.ts,
            "nonce": challenge.nonce,
        },
    }


def _key(path: Path) -> Ed25519PrivateKey:
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            with os.fdopen(os.open(path, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "wb") as file:
                file.write(Ed25519PrivateKey.generate().private_bytes_raw())
        return Ed25519PrivateKey.from_private_bytes(path.read_bytes())
    except (OSError, ValueError) as error:
        raise BackendError(f"cannot use the device key {path}: {error}") from error


def _base64(raw: bytes) -> str:
    return urlsafe_b64encode(raw).decode().rstrip("=")
