"""The service's files. No test here starts a service manager."""

import os
import plistlib
import subprocess

from agw_actors.settings.home import Home
from cli.service_files import launchd_agent
from tests.gateway import run_agw

ODD = 'my "团队" 100% $HOME'


def test_systemd_reads_the_unit_as_it_was_meant(tmp_path):
    unit = tmp_path / "agw.service"
    unit.write_text(run_agw(tmp_path / ODD, "service", "install", "--print").stdout)
    verify = ["systemd-analyze", "verify", "--man=no", "--recursive-errors=no", unit]
    checked = subprocess.run(verify, capture_output=True, text=True)
    assert (checked.returncode, checked.stderr) == (0, "")
    debugging = os.environ | {"SYSTEMD_LOG_LEVEL": "debug"}
    parsed = subprocess.run(verify, capture_output=True, text=True, env=debugging).stdout
    assert f"EnvironmentFile: -{tmp_path / ODD}/service.env" in parsed
    assert f'down --drain --home "{tmp_path}/my \\"团队\\" 100% \\$\\$HOME"' in parsed  # `$$` runs as `$`.
    assert not (tmp_path / ODD).exists()


def test_launchd_restarts_it_after_a_crash_but_not_after_down(tmp_path):
    job = plistlib.loads(launchd_agent("agw", Home(tmp_path / ODD), "/opt/bin").text.encode())
    assert job["ProgramArguments"][-3:] == ["up", "--home", str(tmp_path / ODD)]
    assert (job["KeepAlive"], job["EnvironmentVariables"]["PATH"]) == ({"SuccessfulExit": False}, "/opt/bin")


def test_without_a_service_manager_nothing_is_changed(tmp_path):
    result = run_agw(tmp_path / "home", "service", "install", PATH=str(tmp_path))
    assert (result.returncode, list(tmp_path.iterdir())) == (1, [])
    assert "agw up --detach" in result.stderr
