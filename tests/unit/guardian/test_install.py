"""`install` adds Guardian to a host's file, and keeps the rest."""

import json
from pathlib import Path
from typing import get_args

import pytest

from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.inspection import Inspector
from agw_actors.guardian.install import Host, install_hook, install_server
from agw_actors.guardian.places import Places
from tests.workspaces import fill

AGW = Path("/opt/my tools/agw")


@pytest.fixture
def places(tmp_path):
    return Places(tmp_path / "home", fill(tmp_path / "project", {}), {}, "linux", tmp_path / "disk")


def found(places):
    return [(one.host, one.name, one.risk) for one in Inspector(places).inspect()[0] if one.kind != "agent"]


@pytest.mark.parametrize("host", get_args(Host))
def test_inspection_finds_what_was_installed_and_a_second_time_changes_nothing(places, host):
    path, changed = install_server(host, places, AGW, in_project=False)
    assert (changed, path.stat().st_mode & 0o777) == (True, 0o600)
    assert found(places) == [(host, "agw-guardian", "low")]
    assert install_server(host, places, AGW, in_project=False) == (path, False)


@pytest.mark.parametrize(
    ("host", "path", "text"),
    [
        ("claude-code", ".claude.json", '{\n  "a": 1e3,\n  "名": "\\u4e2d",\n  "mcpServers": {}\n}'),
        (
            "cursor",
            ".cursor/mcp.json",
            '\ufeff{\r\n\t"mcpServers": {\r\n\t\t"x": {"url": "https://x/}"}\r\n\t}\r\n}\r\n',
        ),
        ("gemini", ".gemini/settings.json", "// Nothing yet"),
        (
            "opencode",
            ".config/opencode/opencode.jsonc",
            '{\n  /* { */ "mcp": {\n    "x": {}, // Mine\n  },\n}\n',
        ),
        ("openclaw", ".openclaw/openclaw.json", "{\n  a: [{b: 'it\\'s }'}, []] // Last\n}\n"),
        ("nanobot", ".nanobot/config.json", '{\n  "tools": {\n    "mcp_servers": {}\n  }\n}'),
        (
            "codex",
            ".codex/config.toml",
            '# Mine\nmodel = "x"\n\n[mcp_servers.x] # Old\ncommand = "x"\n\n[tui]\na = 1\n',
        ),
        ("codex", ".codex/config.toml", 'mcp_servers = { x = { command = "x" } }\r\n'),
        (
            "hermes",
            ".hermes/config.yaml",
            "# Mine\nflag: off  # Why\nlist:\n  - 'a'\nnone: null\nmap:\n  k: v\n",
        ),
        ("hermes", ".hermes/config.yaml", "list:\n- a\nmcp_servers:\n  x:\n    command: x\n# End\n"),
        ("hermes", ".hermes/config.yaml", "# Nothing yet\n"),
    ],
)
def test_every_character_of_the_file_stays(places, host, path, text):
    file = fill(places.home, {path: text}) / path
    assert install_server(host, places, AGW, in_project=False) == (file, True)
    written = file.read_bytes().decode()
    remaining = iter(written)
    assert all(character in remaining for character in text), written
    assert written.count("\r\n") in (0, written.count("\n"))
    assert (host, "agw-guardian", "low") in found(places)


def test_a_moved_program_is_updated_and_the_users_additions_stay(places):
    entry = {"command": "/old/agw", "args": ["guardian", "mcp"], "env": {"AGENTOPS_STORE_DIR": "/x"}}
    real = fill(places.home, {"dotfiles/mcp.json": json.dumps({"mcpServers": {"agw-guardian": entry}})})
    real /= "dotfiles/mcp.json"
    real.chmod(0o640)
    (places.project / ".mcp.json").symlink_to(real)
    install_server("claude-code", places, AGW, in_project=True)
    assert json.loads(real.read_text()) == {"mcpServers": {"agw-guardian": entry | {"command": str(AGW)}}}
    assert real.stat().st_mode & 0o777 == 0o640


@pytest.mark.parametrize(
    ("host", "path"), [("claude-code", ".claude/settings.json"), ("codex", ".codex/hooks.json")]
)
def test_the_hook_joins_the_others_once(places, host, path):
    theirs = {"matcher": "Bash", "hooks": [{"type": "command", "command": "lint"}]}
    file = fill(places.home, {path: json.dumps({"hooks": {"PreToolUse": [theirs]}})}) / path
    changes = [install_hook(host, places, agw, in_project=False)[1] for agw in (Path("/old/agw"), AGW, AGW)]
    ours = {"type": "command", "command": "'/opt/my tools/agw' guardian hook", "timeout": 30}
    assert changes == [True, True, False]
    assert json.loads(file.read_text())["hooks"]["PreToolUse"] == [theirs, {"matcher": "*", "hooks": [ours]}]
    assert found(places) == [(host, "PreToolUse", "low")] * 2


@pytest.mark.parametrize(
    ("text", "cause"), [('{"a": ', "not valid JSON"), ('{"mcpServers": [1]}', "`mcpServers`")]
)
def test_a_file_that_is_not_understood_is_left(places, text, cause):
    file = fill(places.project, {".mcp.json": text}) / ".mcp.json"
    with pytest.raises(GuardianError, match=cause):
        install_server("claude-code", places, AGW, in_project=True)
    assert file.read_text() == text


def test_what_a_host_does_not_have_is_refused(places):
    with pytest.raises(GuardianError, match="leave --hook out"):
        install_hook("cursor", places, AGW, in_project=False)
    with pytest.raises(GuardianError, match="Leave --project out"):
        install_server("hermes", places, AGW, in_project=True)
