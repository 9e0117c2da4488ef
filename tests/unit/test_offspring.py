import signal
import subprocess
import sys

from agw_actors.runtime.processes import Offspring
from agw_actors.settings.home import Home, write_json


def test_a_worker_that_outlived_its_raylet_unrecorded_is_ended_and_no_bystander(tmp_path):
    home, scratch = Home(tmp_path / "home"), tmp_path / "agw-1"
    home.create()
    write_json(home.processes, {"processes": {}, "scratch": str(scratch)})

    def waiting(argument):
        return subprocess.Popen([sys.executable, "-c", "input()", argument], stdin=subprocess.PIPE)

    with (
        waiting(f"--raylet-name={scratch}/ray/sockets/raylet") as worker,
        waiting(f"--raylet-name={scratch}2/ray/sockets/raylet") as other_gateways,
        waiting(f"{scratch}/ray/logs/raylet.out") as log_reader,
    ):
        # As the sweeper, since it ends all children of the process that it runs in.
        subprocess.run([sys.executable, "-m", Offspring.__module__, home.path], check=True)
        assert (worker.wait(5), other_gateways.poll(), log_reader.poll()) == (-signal.SIGKILL, None, None)
