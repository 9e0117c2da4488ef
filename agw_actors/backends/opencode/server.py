"""Where an agent's OpenCode runs: at its endpoint, or in a program that AGW starts."""

import asyncio
import secrets
import socket
from contextlib import suppress

from agw_actors.backends.keeper import Keeper
from agw_actors.backends.opencode.api import Api
from agw_actors.backends.opencode.environment import asking_first, login
from agw_actors.backends.programs import Launch, Program, split_command
from agw_actors.backends.protocol import BackendError, ConnectionLost, Host, Unreachable
from agw_actors.domain.team import Agent

_HEALTH_SECONDS = 1  # A request that it accepts while starting may never be answered.
_LOOK_SECONDS = 0.1


class AtEndpoint:
    """A server that somebody else runs, with the face of a `Keeper`."""

    def __init__(self, agent: Agent) -> None:
        self.current = Api.of(agent)

    async def connection(self) -> Api:
        return self.current

    probe = connection

    async def close(self) -> None:
        await self.current.close()


class Managed(Keeper[Api]):
    """Each start has a new port and a new password."""

    def __init__(self, agent: Agent, host: Host) -> None:
        super().__init__(host, self._plan_launch, self._wait_until_healthy)
        self._agent = agent

    def _plan_launch(self) -> Launch:
        with socket.create_server(("127.0.0.1", 0)) as listener:
            port = listener.getsockname()[1]
        address = {"endpoint": f"http://127.0.0.1:{port}", "user_name": "", "password": secrets.token_hex()}
        self._agent = agent = self._agent.model_copy(update=address)
        command = split_command(agent.command or "opencode")
        if "serve" not in command:
            command.append("serve")
        return Launch(
            [*command, "--hostname", "127.0.0.1", "--port", str(port)],
            agent.workspace,
            login(agent.password) | asking_first(self._host.environment),
        )

    async def _wait_until_healthy(self, program: Program) -> Api:
        api = Api.of(self._agent)
        try:
            while program.running:
                with suppress(Unreachable, ConnectionLost, TimeoutError):
                    async with asyncio.timeout(_HEALTH_SECONDS):
                        await api.check_health()
                    return api
                await asyncio.sleep(_LOOK_SECONDS)
            raise BackendError("it exited")
        except BaseException:
            await api.close()
            raise
