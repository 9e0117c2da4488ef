"""The programs that adapters start: recorded while they run, and never left behind."""

import asyncio
import os
import shlex
import signal
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from uuid import uuid4

import psutil
from msgspec import Struct

from agw_actors.backends.http import excerpt
from agw_actors.backends.protocol import BackendError, Host, Unreachable
from agw_actors.settings.home import write_json
from agw_actors.settings.process_tree import PROGRAM_RECORDS, ProcessTree, end_recorded

_RECORD_SECONDS = 2
_GRACE_SECONDS = 1
_THIS_PROCESS = uuid4().hex


class Launch(Struct, frozen=True):
    command: Sequence[str]
    workspace: str
    variables: Mapping[str, str] = {}  # Added to the host's environment.
    piped: bool = False  # It is spoken to on its standard input and output.


def split_command(command: str) -> list[str]:
    try:
        program, *arguments = shlex.split(command)
    except ValueError as error:
        raise BackendError(f"the command {excerpt(command)!r} is not a command line") from error
    return [os.path.expanduser(program), *arguments]  # noqa: PTH111 - Path would drop a leading "./"


class Program:
    """One run of a program, with all that it starts."""

    def __init__(self, name: str, process: asyncio.subprocess.Process, folder: Path) -> None:
        self.name = name
        self.process = process
        self._log = _log_in(folder)
        self._record = folder / PROGRAM_RECORDS / f"{_THIS_PROCESS}-{process.pid}.json"
        self._tree = ProcessTree({})
        with suppress(psutil.Error):
            self._tree.add(psutil.Process(process.pid))
        self._write_record()
        self._over = asyncio.Event()
        self._exit = asyncio.create_task(process.wait())
        self._exit.add_done_callback(lambda _: self._over.set())
        self._watching = asyncio.create_task(self._watch())

    @classmethod
    async def start(cls, launch: Launch, host: Host) -> "Program":
        name = launch.command[0]
        if not (launch.workspace and Path(launch.workspace).is_dir()):
            raise Unreachable(f"the workspace {launch.workspace!r} is not a folder")
        try:
            await asyncio.to_thread(_end_predecessors, host.folder)
            with _log_in(host.folder).open("wb") as log:
                process = await asyncio.create_subprocess_exec(
                    *launch.command,
                    cwd=launch.workspace,
                    env={**host.environment, **launch.variables},
                    stdin=asyncio.subprocess.PIPE if launch.piped else asyncio.subprocess.DEVNULL,
                    stdout=asyncio.subprocess.PIPE if launch.piped else log,
                    stderr=log,
                    start_new_session=True,  # So that signals to its group do not reach AGW.
                )
        except FileNotFoundError as error:
            raise Unreachable(f"the program {name} is not installed, or not on PATH") from error
        except OSError as error:
            raise Unreachable(f"cannot start {name}: {error}") from error
        return cls(name, process, host.folder)

    @property
    def running(self) -> bool:
        return self.process.returncode is None and not self._over.is_set()

    async def end(self) -> None:
        self._over.set()
        await asyncio.shield(self._watching)

    def last_words(self) -> str:
        with suppress(OSError), self._log.open("rb") as log:
            log.seek(max(0, self._log.stat().st_size - 300))
            return excerpt(log.read())
        return ""

    async def _watch(self) -> None:
        """Its children are noted as they come, since nothing leads to them once it has died."""
        while self.running:
            with suppress(TimeoutError):
                async with asyncio.timeout(_RECORD_SECONDS):
                    await self._over.wait()
            await asyncio.to_thread(self._note_children)
        with suppress(ProcessLookupError):
            self.process.terminate()
            await asyncio.wait([self._exit], timeout=_GRACE_SECONDS)
        await asyncio.to_thread(self._tree.end)
        with suppress(OSError):  # Children too young to have been noted.
            os.killpg(self.process.pid, signal.SIGKILL)
        await asyncio.wait([self._exit], timeout=_GRACE_SECONDS)
        self._record.unlink(missing_ok=True)

    def _note_children(self) -> None:
        before = self._tree.known
        self._tree.refresh()
        if self._tree.known != before:
            self._write_record()

    def _write_record(self) -> None:
        with suppress(OSError):  # A full disk must not stop the agent.
            write_json(self._record, self._tree.known)


def _log_in(folder: Path) -> Path:
    return folder / "program.log"


def _end_predecessors(folder: Path) -> None:
    """Not those of this process: after a change of settings, a turn ends on the program that it began on."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    (folder / PROGRAM_RECORDS).mkdir(exist_ok=True)
    for record in (folder / PROGRAM_RECORDS).glob("*.json"):
        if not record.name.startswith(_THIS_PROCESS):
            end_recorded(record)
