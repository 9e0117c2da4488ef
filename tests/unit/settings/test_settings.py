import json
from pathlib import Path

import pytest

from agw_actors.channels.registry import settings_type_of
from agw_actors.domain.errors import Invalid
from agw_actors.domain.team import Agent
from agw_actors.settings.config import ConfigFile
from agw_actors.settings.home import Home
from agw_actors.settings.passwords import matches, settle_password
from agw_actors.settings.team_file import read_team_file
from agw_actors.settings.variables import filled_in, masked
from agw_actors.usecases.team import apply_team
from tests.desk import Desk

EXAMPLES = sorted((Path(__file__).parents[3] / "configs").glob("*.yaml"))


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path)


def test_flags_beat_the_environment_beats_the_file_beats_defaults(home, monkeypatch):
    assert ConfigFile(home).load().api.port == 9900
    home.config.write_text('{"api": {"port": 1, "host": "::1"}}')
    assert ConfigFile(home).load().api.port == 1
    monkeypatch.setenv("AGW_API__PORT", "2")
    assert ConfigFile(home).load().api.port == 2
    api = ConfigFile(home, {"api": {"port": 3}}).change({"name": "Ours"}).api
    assert (api.port, api.host) == (3, "::1")
    assert json.loads(home.config.read_text()) == {"api": {"port": 1, "host": "::1"}, "name": "Ours"}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be"])
def test_a_config_saved_on_windows_loads(home, encoding):
    home.config.write_bytes('{\r\n"name": "团队"\r\n}\r\n'.encode(encoding))
    assert ConfigFile(home).load().name == "团队"


def test_names_and_choices_may_be_in_any_case_but_agents_keep_theirs(home):
    voices = {"Coder": "en-US-AriaNeural"}
    typed = {"Language": " ZH", "API": {"Public-URL": "HTTPS://Agw.Example.com/"}}
    home.config.write_text(json.dumps(typed | {"voice": {"TTS": {"agent_voices": voices}}}))
    config = ConfigFile(home).change({"api": {"port": 2}})
    assert (config.language, config.api.public_url) == ("zh", "https://agw.example.com")
    assert config.voice.tts.agent_voices == voices
    assert Agent(name="a", type="ACP", policy="Read_Only").policy == "read_only"


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('{\n"api": {},\n}', "not valid JSON.*line 3"),
        ("[]", "must hold a JSON object"),
        ('{"api": {"port": "high"}}', "api.port: Input should be a valid integer"),
        ('{"limit": {}}', "limit: unknown field"),
        ('{"admin": {},\r\n"API": {\r\n"Port": 0}}', "line 3: api.port: Input should be greater"),
        ('{"name": "a",\n"name": "b"}', "line 2: name is given twice"),
        ('{"name": "a",\n"Name": "b"}', "line 2: name is given twice"),
        ('{"limits": {"retry_seconds": Infinity}}', "finite number"),
        ('{"api": {"public_url": "agw.example.com"}}', "must be http"),
    ],
)
def test_a_broken_config_names_the_file_and_the_cause(home, content, words):
    home.config.write_text(content)
    with pytest.raises(Invalid, match=f"config.json.*{words}"):
        ConfigFile(home).load()
    assert home.config.read_bytes() == content.encode()


def test_the_first_password_is_generated_once_and_only_its_hash_is_kept(home):
    password = settle_password(ConfigFile(home), None)
    assert password not in home.config.read_text()
    assert matches(ConfigFile(home).load().admin.password_hash, password)
    assert settle_password(ConfigFile(home), None) is None


@pytest.mark.parametrize("typed", ['"123456"', "123456"])
def test_a_typed_password_is_replaced_by_its_hash(home, typed):
    home.config.write_text(f'{{"admin": {{"password": {typed}}}}}')
    assert settle_password(ConfigFile(home), None) is None
    hashed = json.loads(home.config.read_text())["admin"]
    assert list(hashed) == ["password_hash"]
    assert matches(hashed["password_hash"], "123456")
    settle_password(ConfigFile(home), "123456")
    assert json.loads(home.config.read_text())["admin"] == hashed


def test_variables_are_filled_in_and_secrets_masked(monkeypatch):
    agent = Agent(name="a", type="openai", api_key="${A_KEY}", instructions="Use ${HOME}")
    with pytest.raises(Invalid, match="A_KEY"):
        filled_in(agent)
    monkeypatch.setenv("A_KEY", "sk-12345")
    assert (filled_in(agent).api_key, filled_in(agent).instructions) == ("sk-12345", "Use ${HOME}")
    assert masked("bad key sk-12345", filled_in(agent)) == "bad key ********"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_team_file_keeps_values_as_they_were_typed(tmp_path, encoding):
    path = tmp_path / "team.yaml"
    path.write_bytes("Agents:\r\n- name: no\r\n  API-Key: 0123\r\n  model:\r\nchannels:\r\n".encode(encoding))
    assert read_team_file(path) == {"agents": [{"name": "no", "api_key": "0123", "model": None}]}


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ("agents:\n- name: a\n  name: b", "line 3: name is given twice"),
        ("agents:\n\t- a", "line 2"),
        ("", "must hold"),
    ],
)
def test_a_broken_team_file_names_the_line(tmp_path, content, words):
    (tmp_path / "team.yaml").write_text(content)
    with pytest.raises(Invalid, match=words):
        read_team_file(tmp_path / "team.yaml")


def test_the_example_team_files_apply(tmp_path):
    desk = Desk(tmp_path)
    assert EXAMPLES
    for example in EXAMPLES:
        team = read_team_file(example)
        assert desk.run(apply_team, team["agents"], team.get("channels", []), settings_type_of)
