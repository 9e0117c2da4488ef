"""What a home whose gateway is stopped says about voice."""

import json
import sys

import pytest
from typer.testing import CliRunner

from agw_actors.domain.errors import Refused
from agw_actors.settings.home import Home
from agw_actors.settings.speech_models import MODELS
from cli import launch
from cli.api import open_api
from cli.commands import up
from tests.gateway import run_agw
from tests.speech import MODEL


@pytest.fixture
def api(tmp_path):
    with open_api(tmp_path) as api:
        yield api


def reasons(api):
    health = api("GET", "voice", "health")
    return health["asr"]["reason"], health["tts"]["reason"]


def test_health_says_what_to_do_at_each_step(api, tmp_path):
    assert reasons(api) == ("no_model", "tts_off")
    assert "`agw voice download zh`" in api("GET", "voice", "health")["asr"]["detail"]
    (folder := MODELS["zh"].folder(Home(tmp_path))).parent.mkdir()
    folder.symlink_to(MODEL)
    api("POST", "voice", "settings", "tts", body={"enabled": True})
    assert reasons(api) == (None, None)
    api("POST", "voice", "settings", "asr", body={"language": "en"})
    assert reasons(api) == ("no_model", None)
    api("POST", "voice", "settings", "asr", body={"model_path": str(MODEL.parent)})
    assert reasons(api) == ("not_a_model", None)
    api("PUT", "config", body={"voice": {"enabled": False}})
    assert reasons(api) == ("voice_off", "voice_off")


def test_without_the_extra_health_says_how_to_install_it(api, monkeypatch):
    for package in ("vosk", "edge_tts"):
        monkeypatch.setitem(sys.modules, package, None)
    assert reasons(api) == ("no_extra", "no_extra")
    assert "pip install '.[voice]'" in api("GET", "voice", "health")["asr"]["detail"]


def test_settings_are_stored_and_changed_one_by_one(api, tmp_path):
    voices = {"coder": "en-US-GuyNeural", "韩素梅": "zh-CN-liaoning-XiaobeiNeural"}
    assert (
        api("POST", "voice", "settings", "tts", body={"agent_voices": voices})["voice"]
        == "zh-CN-XiaoxiaoNeural"
    )
    api("POST", "voice", "settings", "tts", body={"rate": 1.5, "agent_voices": {"coder": None}})
    stored = json.loads((tmp_path / "config.json").read_text())["voice"]["tts"]
    assert stored == {"rate": 1.5, "agent_voices": {"韩素梅": voices["韩素梅"]}}
    assert stored.items() <= api("GET", "voice", "settings", "tts").items()


@pytest.mark.parametrize(
    ("half", "field", "value"),
    [
        ("tts", "voice", "x'><audio src='y"),
        ("tts", "rate", 9),
        ("tts", "service_url", "http://127.0.0.1"),
        ("asr", "model_path", "~/model"),
        ("asr", "language", "tlh"),
        ("asr", "volume", 1),
    ],
)
def test_a_wrong_setting_is_named(api, half, field, value):
    with pytest.raises(Refused, match=f"voice.{half}.{field}"):
        api("POST", "voice", "settings", half, body={field: value})


def test_at_least_19_voices_are_offered_and_each_can_be_chosen(api):
    voices = {voice["id"]: voice["id"] for voice in api("GET", "voice", "voices")}
    assert (len(voices) >= 19, {voice[:2] for voice in voices}) == (True, {"zh", "en", "ja"})
    assert api("POST", "voice", "settings", "tts", body={"agent_voices": voices})["agent_voices"] == voices


def test_a_folder_that_holds_no_model_stops_up_and_fails_doctor(tmp_path):
    refused = run_agw(tmp_path, "up", "--voice-model-path", MODEL.parent)
    assert (refused.returncode, f"{MODEL.parent.resolve()} is not a Vosk model" in refused.stderr) == (
        1,
        True,
    )
    report = run_agw(tmp_path, "doctor", "--json", AGW_VOICE__ASR__MODEL_PATH=str(MODEL.parent))
    findings = {finding["check"]: finding for finding in json.loads(report.stdout)}
    assert "am/final.mdl" in findings["speech in"]["problem"]
    assert (findings["speech out"]["problem"], "Microsoft" in findings["speech out"]["note"]) == (None, True)


def test_the_flags_of_up_become_settings(tmp_path, monkeypatch):
    started = []
    monkeypatch.setattr(launch.Launch, "run", lambda self: started.append(self._config_file.load().voice))
    monkeypatch.chdir(MODEL.parent)
    CliRunner().invoke(up.app, ["--no-voice", "--voice-model-path", "model", "--home", str(tmp_path)])
    [voice] = started
    assert (voice.enabled, voice.asr.model_path) == (False, str(MODEL.resolve()))
