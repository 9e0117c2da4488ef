"""The voice deployment of a real gateway, with the real Vosk and the real `edge-tts`."""

from contextlib import ExitStack

import pytest
from websockets.exceptions import InvalidStatus
from websockets.sync.client import connect

from tests.gateway import eventually, is_running
from tests.ports import free_port
from tests.simulators.speech_service import SpeechService, Spoken
from tests.speech import (
    FIRST_PHRASE,
    MODEL,
    PCM,
    RECORDING,
    dictation,
    read_with_vosk,
    voice_settings,
)

VOICE_PROCESS = "ray::ServeReplica:voice"


@pytest.fixture(scope="module")
def utterances():
    first, second = read_with_vosk(PCM)
    return [first, second]


@pytest.fixture(autouse=True)
def service(gateway):
    with SpeechService() as service:
        tts = {"enabled": True, "service_url": service.url}
        with voice_settings(gateway, asr={"model_path": str(MODEL)}, tts=tts):
            yield service


def voice_processes(gateway):
    return [p for p in gateway.processes() if is_running(p) and VOICE_PROCESS in " ".join(p.cmdline())]


def speak(gateway, text="Hello.", **fields):
    return gateway.http.post("/api/voice/tts", json={"text": text, **fields})


def test_nothing_runs_until_the_first_use(gateway, service):
    health = gateway.api("GET", "/api/voice/health")
    assert (health["asr"]["ready"], health["tts"]["ready"]) == (True, True)
    gateway.api("PUT", "/api/config", voice={"enabled": False})
    with dictation(gateway) as socket:
        assert "--no-voice" in socket.error()
    assert (speak(gateway).status_code, voice_processes(gateway)) == (409, [])
    gateway.api("PUT", "/api/config", voice={"enabled": True})
    assert speak(gateway).content == service.mp3
    [process] = voice_processes(gateway)
    assert not [mapped for mapped in process.memory_maps() if "libvosk" in mapped.path]


def test_people_who_dictate_at_once_each_get_vosks_own_text_from_one_model(gateway, utterances):
    speeches = [(PCM, 777), (FIRST_PHRASE, len(PCM))]
    with ExitStack() as stack:
        sockets = [stack.enter_context(dictation(gateway)) for _ in speeches]
        for socket, (pcm, frame_size) in zip(sockets, speeches, strict=True):
            socket.say(pcm, frame_size)
        heard = [socket.utterances() for socket in sockets]
    assert heard == [utterances, read_with_vosk(FIRST_PHRASE)]
    assert (gateway.home / "logs/voice.log").read_text().count("Loading the model") == 1


def test_words_show_before_the_flush_and_the_socket_goes_on_after_it(gateway):
    with dictation(gateway) as socket:
        socket.until("partial", text="")
        socket.say(FIRST_PHRASE)
        assert socket.until("partial")["text"]
        assert len(socket.utterances()) == 1
        socket.say(FIRST_PHRASE)
        assert len(socket.utterances()) == 2


def test_a_feishu_voice_note_is_answered_like_text(gateway, group, feishu, utterances):
    group.share(RECORDING, kind="audio")
    eventually(lambda: feishu.answers(group.id))
    [answer] = group.answers()
    assert (answer.author, answer.text.endswith("] " + " ".join(utterances))) == ("lead", True)


def test_a_dictation_that_reaches_the_limit_keeps_its_words(gateway, utterances):
    gateway.api("POST", "/api/voice/settings/asr", longest_seconds=2)
    with dictation(gateway) as socket:
        socket.say(PCM, len(PCM))
        assert ("limit of 2 s" in socket.error(), socket.texts("final")) == (True, utterances[:1])


def test_one_dictation_too_many_is_refused_until_another_ends(gateway):
    def first_frame():
        with dictation(gateway) as socket:
            return socket.connection.recv(60)

    gateway.api("POST", "/api/voice/settings/asr", most_dictations=1)
    eventually(lambda: "partial" in first_frame())
    gateway.api("POST", "/api/voice/settings/asr", most_dictations=9)
    with dictation(gateway) as socket:
        socket.until("partial")
        gateway.api("POST", "/api/voice/settings/asr", most_dictations=1)
        assert "limit is 1 at once" in first_frame()
    eventually(lambda: "partial" in first_frame(), seconds=30)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (bytes(1_000_001), "1,000,000 bytes"),
        ("words", "Invalid JSON"),
        ('{"type": "stop"}', "'config', 'flush'"),
        ('{"type": "config", "sample_rate": 1}', "sample_rate"),
        ('{"type": "config", "sample_rate": 8000}', "cannot change"),
    ],
    ids=lambda value: str(len(value)),
)
def test_a_wrong_frame_is_named(gateway, frame, cause):
    with dictation(gateway) as socket:
        socket.connection.send(frame)
        assert cause in socket.error()


def test_dictation_needs_a_login(gateway):
    with pytest.raises(InvalidStatus, match="401"):
        connect(f"ws://127.0.0.1:{gateway.port}/ws/asr?token=wrong", proxy=None)


def test_speech_streams_in_the_voice_and_at_the_rate_that_are_set(gateway, service):
    service.flowing.clear()
    with gateway.http.stream("POST", "/api/voice/tts", json={"text": "1 < 2 & 你好"}) as response:
        first = next(chunks := response.iter_bytes())
        service.flowing.set()
        assert (response.headers["content-type"], first + b"".join(chunks)) == ("audio/mpeg", service.mp3)
    gateway.api("POST", "/api/voice/settings/tts", rate=1.25, agent_voices={"lead": "en-GB-RyanNeural"})
    speak(gateway, agent="lead")
    speak(gateway, agent="lead", voice="ja-JP-NanamiNeural", rate=0.5)
    assert service.spoken == [
        Spoken("1 < 2 & 你好", "zh-CN-XiaoxiaoNeural", "+0%"),
        Spoken("Hello.", "en-GB-RyanNeural", "+25%"),
        Spoken("Hello.", "ja-JP-NanamiNeural", "-50%"),
    ]


@pytest.mark.parametrize(
    ("settings", "speech", "status", "cause"),
    [
        ({"enabled": None}, {}, 409, "Microsoft"),
        ({"service_url": f"ws://127.0.0.1:{free_port()}"}, {}, 503, "cannot be reached"),
        ({"rate": 1}, {"text": "a" * 5_001}, 413, "5,000"),
        ({"rate": 1}, {"text": " ... "}, 422, "no words"),
        ({"rate": 1}, {"voice": "Siri"}, 422, "voice"),
        ({"voice": "en-US-GuyNeural"}, {"text": "你好"}, 422, "language"),
    ],
)
def test_speech_that_cannot_be_had_says_why(gateway, settings, speech, status, cause):
    gateway.api("POST", "/api/voice/settings/tts", **settings)
    response = speak(gateway, **speech)
    assert (response.status_code, cause in response.json()["detail"]) == (status, True)


def test_a_killed_voice_process_ends_its_dictations_and_comes_back(gateway, room, tmp_path):
    with dictation(gateway) as socket:
        socket.until("partial")
        gateway.process_titled(VOICE_PROCESS).kill()
        assert gateway.ask("hello", room) == [("lead", "echo: [admin] hello")]
        socket.say(FIRST_PHRASE, len(FIRST_PHRASE))
        assert "voice process" in socket.error()
    (tmp_path / "final.mdl").write_text("not a model")
    gateway.api("POST", "/api/voice/settings/asr", model_path=str(tmp_path))
    with dictation(gateway) as socket:
        assert "cannot load the model" in socket.error()
