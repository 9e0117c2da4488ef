"""A gateway's life in the foreground: the checks, the start with its progress, and the exit."""

import asyncio
import os
import sys
import time
import traceback
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

from agw_actors.backends.demo import TEAM
from agw_actors.domain.errors import Refused, Unavailable
from agw_actors.runtime.cluster import Seat, start_ray
from agw_actors.runtime.processes import Offspring
from agw_actors.settings.address import listen_on, url_of
from agw_actors.settings.config import Config, ConfigFile
from agw_actors.settings.home import Home
from agw_actors.settings.passwords import settle_password
from agw_actors.settings.running import Running, exclusive_use
from agw_actors.settings.secrets import SecretsFile
from agw_actors.store.database import Database
from agw_actors.usecases.team import add_demo_team
from agw_actors.usecases.views import Overview
from cli.bulletin import Bulletin
from cli.exit_codes import Exit
from cli.foreground import LOCK_SECONDS, leave, on_stop_signals, say, stop_signals


class Clustering(NamedTuple):
    cluster: str | None  # The address of one that runs. None starts one.
    address: str | None
    first_port: int


class Launch:
    def __init__(
        self,
        home: Home,
        flags: dict[str, Any],
        *,
        password: str | None,
        demo: bool,
        clustering: Clustering | None = None,
    ) -> None:
        self._home = home
        self._config_file = ConfigFile(home, flags)
        self._password = password
        self._demo = demo
        self._clustering = clustering
        self._seat: Seat | None = None
        self._environment = dict(os.environ)
        self._began = time.monotonic()
        self._bulletin = Bulletin()

    def prepare_only(self) -> None:
        with exclusive_use(self._home, LOCK_SECONDS):
            self._prepare()

    def run(self) -> NoReturn:
        with exclusive_use(self._home, LOCK_SECONDS):
            config = self._prepare()
            Running(os.getpid(), url_of(config.api)).record(self._home)
            on_stop_signals(lambda: leave(self._offspring, Exit.DONE))
            try:
                say("Starting Ray...")
                scratch = self._offspring.begin()
                dashboard_url = start_ray(self._home, scratch, self._seat, dashboard=config.dashboard)
                on_stop_signals(lambda: leave(self._offspring, Exit.DONE))  # Ray has put its own handlers in.
                self._offspring.record()
                asyncio.new_event_loop().run_until_complete(self._serve(config, scratch, dashboard_url))
            except Refused as refusal:
                print(f"Error: {refusal}", file=sys.stderr)
            except Exception:
                traceback.print_exc()
            leave(self._offspring, Exit.FAILED)

    def _prepare(self) -> Config:
        """All that can be refused is refused here, before the seconds that Ray takes."""
        config = self._config_file.load()
        self._offspring = Offspring(self._home)
        self._offspring.end()
        listen_on(config.api).close()
        self._seat = self._clustering and self._take_seat(self._clustering, config)
        Database.open(self._home.ledger).connection.close()
        SecretsFile(self._home).gateway_keys()
        if generated := settle_password(self._config_file, self._password):
            say(f"Admin password: {generated}\n  It is shown only this once. `agw password` sets a new one.")
        return self._config_file.load()

    def _take_seat(self, wanted: Clustering, config: Config) -> Seat:
        from agw_actors.runtime.seats import seat_as_guest, seat_as_head

        if wanted.cluster:
            return seat_as_guest(self._home, wanted.cluster, wanted.address, wanted.first_port)
        return seat_as_head(self._home, wanted.address, config.api.host, wanted.first_port)

    async def _serve(self, config: Config, scratch: Path, dashboard_url: str | None) -> NoReturn:
        # These import Ray, which had to wait for its settings.
        from agw_actors.runtime.gateway import Gateway

        say("Opening the ledger...")
        gateway = Gateway(self._config_file, config, scratch)
        from serve_app.deployment import web_application
        from serve_app.voice.deployment import voice_application

        if self._demo:
            await gateway.ledger.run(add_demo_team, TEAM)
        supervising = asyncio.create_task(
            gateway.supervise(self._environment, self._report, in_cluster=self._seat is not None)
        )
        say("Starting the web app...")
        web = partial(web_application, self._home, config.api, dashboard_url)
        await gateway.start_serving(web, partial(voice_application, self._home))
        serving = asyncio.create_task(gateway.keep_serving(web))
        self._announce(config, dashboard_url)

        loop, asked_to_stop = asyncio.get_running_loop(), asyncio.Event()

        def stop() -> None:
            if asked_to_stop.is_set():
                leave(self._offspring, Exit.INTERRUPTED)
            asked_to_stop.set()

        for number in stop_signals():
            loop.add_signal_handler(number, stop)
        ray_death = asyncio.create_task(self._offspring.ray_has_died())
        for task in (supervising, serving, ray_death):
            task.add_done_callback(lambda _: asked_to_stop.set())
        Running(os.getpid(), url_of(config.api), ready=True).record(self._home)
        await asked_to_stop.wait()
        say("Stopping...")
        await gateway.close()
        if ray_death.done():
            raise Unavailable(f"Ray's {ray_death.result()} has died. All work goes on at the next `agw up`.")
        for task in (supervising, serving):
            if task.done():
                task.result()
        leave(self._offspring, Exit.DONE)

    def _announce(self, config: Config, dashboard_url: str | None) -> None:
        self._offspring.record()
        if self._seat:
            say(f"To add a machine, copy {self._home.join_file} to it and run `agw join join.json` there.")
            say("  Whoever joins can run any code on every node, and read every secret and transcript.")
        say(f"AGW is ready at {url_of(config.api)} ({time.monotonic() - self._began:.1f} s).")
        if dashboard_url:
            say(f"Ray's dashboard is at {dashboard_url}; its token is in {self._home.ray_token}.")

    def _report(self, team: Overview) -> None:
        self._bulletin.update(team)
        self._offspring.record()
