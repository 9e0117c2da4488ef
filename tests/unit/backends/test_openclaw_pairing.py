"""Signing in, against a server that refuses as OpenClaw refuses a device on another machine."""

import json

import pytest
from websockets.asyncio.server import serve

from agw_actors.backends.openclaw import OpenClawBackend
from agw_actors.backends.protocol import BackendError, Host
from agw_actors.domain.team import Agent


async def test_an_unpaired_device_is_told_the_command_and_keeps_its_private_key(tmp_path):
    devices = []

    async def refuse(socket):
        challenge = {"nonce": "n", "ts": 1}
        await socket.send(json.dumps({"type": "event", "event": "connect.challenge", "payload": challenge}))
        call = json.loads(await socket.recv())
        devices.append(call["params"]["device"]["id"])
        error = {"code": "NOT_PAIRED", "details": {"code": "PAIRING_REQUIRED", "requestId": "r-7"}}
        await socket.send(json.dumps({"type": "res", "id": call["id"], "ok": False, "error": error}))

    async with serve(refuse, "127.0.0.1", 0) as server:
        endpoint = f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"
        agent = Agent(name="claw", type="openclaw", endpoint=endpoint)
        for _ in range(2):
            with pytest.raises(BackendError, match="run: openclaw devices approve r-7"):
                await OpenClawBackend(agent, Host(tmp_path, {})).probe()
    assert devices[0] == devices[1]
    assert [key.stat().st_mode & 0o777 for key in tmp_path.iterdir()] == [0o600]
