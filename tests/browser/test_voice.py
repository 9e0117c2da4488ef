"""The page's voice controls. Chromium's microphone plays a WAV file, which the real Vosk hears."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.chromium import launch
from tests.gateway import eventually
from tests.ports import free_port
from tests.simulators.model import Reply, follow_cues
from tests.simulators.speech_service import SpeechService, hum
from tests.speech import FIRST_PHRASE, MODEL, SECOND, encoded, voice_settings

SETTINGS = "/#/settings/voice"
KOREAN = "[가-힣]"

# Notes what the page does with the microphone and the speakers, which both go on working.
WATCH = """
  window.tracks = [];
  window.played = [];
  const { getUserMedia } = MediaDevices.prototype;
  MediaDevices.prototype.getUserMedia = async function (...given) {
    const stream = await getUserMedia.apply(this, given);
    tracks.push(...stream.getTracks());
    return stream;
  };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function () {
    const sound = { seconds: this.buffer.duration, overlaps: played.some(({ ended }) => !ended) };
    played.push(sound);
    const { onended } = this;
    this.onended = () => { sound.ended = true; onended(); };
    start.call(this);
  };
"""

ANSWER = """## The plan

Run **all** of `make test`, @admin! See [the guide](https://example.test/a) or https://example.test/b 🎉

```sh
rm -rf build. Then this.
```

- first `a[0]=1` item
- 第二项。好吗？

| Name | State |
|---|---|
| web | ~~down~~ up |
"""


@pytest.fixture(scope="module")
def browser(browser, tmp_path_factory):
    wav = tmp_path_factory.mktemp("microphone") / "speech.wav"
    wav.write_bytes(encoded(FIRST_PHRASE + bytes(SECOND), "wav", "pcm_s16le", rate=48_000))
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={wav}"]
    with launch(browser.browser_type, *flags, "--deny-permission-prompts") as own:
        yield own


@pytest.fixture(autouse=True)
def service(gateway):
    asr = {"model_path": str(MODEL)}
    with SpeechService() as service, voice_settings(gateway, asr=asr, tts={"service_url": service.url}):
        yield service


@pytest.fixture
def tab(tab):
    tab.page.evaluate(f"() => {{ {WATCH} }}")
    return tab


@pytest.fixture
def listener(tab):
    """A tab that reads aloud."""
    tab.button("Read answers aloud").click()
    expect(tab.page.get_by_text("sent to Microsoft's speech service")).to_be_visible()
    tab.button("Turn on").click()
    expect(tab.button("Read answers aloud")).to_have_attribute("aria-pressed", "true")
    return tab


@pytest.fixture
def script(model):
    yield lambda reply: setattr(model, "script", lambda _: reply)
    model.script = follow_cues


def played(tab):
    return tab.page.evaluate("played")


def microphone_states(tab):
    return tab.page.evaluate("tracks.map((track) => track.readyState)")


def test_each_obstacle_is_explained_and_then_speech_fills_the_input_box(tab, gateway):
    for model_path, words in (("", "agw voice download"), (str(MODEL), "The microphone is blocked")):
        gateway.api("POST", "/api/voice/settings/asr", model_path=model_path)
        tab.button("Dictate").click()
        expect(tab.alert).to_contain_text(words)

    tab.page.context.grant_permissions(["microphone"])
    tab.composer.fill("@writer")
    tab.button("Dictate").click()
    expect(tab.composer).to_have_value(re.compile(f"^@writer .*{KOREAN}"), timeout=90_000)
    tab.button("Stop dictating").click()
    expect(tab.button("Dictate")).to_be_visible(timeout=90_000)
    assert (microphone_states(tab), tab.alert.count()) == (["ended"], 0)

    tab.composer.fill("")
    tab.button("Dictate").click()
    expect(tab.composer).to_have_value(re.compile(KOREAN), timeout=90_000)
    tab.composer.press("Enter")
    expect(tab.said_by("coder")).to_contain_text(re.compile(KOREAN))
    expect(tab.button("Dictate")).to_be_visible()
    assert (microphone_states(tab), tab.composer.input_value()) == (["ended", "ended"], "")


def test_an_insecure_origin_is_explained(visitor, gateway, room):
    gateway.api("PUT", "/api/config", api={"allowed_hosts": ["agw.test"]})
    visitor.page.goto(f"http://agw.test:{gateway.port}/#/rooms/{room}")
    visitor.log_in()
    visitor.button("Dictate").click()
    expect(visitor.alert).to_contain_text("only over HTTPS")
    gateway.api("PUT", "/api/config", api={"allowed_hosts": None})


def test_an_answer_is_read_from_its_first_sentence_and_others_wait_their_turn(
    listener, gateway, model, service, script
):
    gateway.api("POST", "/api/voice/settings/tts", agent_voices={"writer": "en-GB-RyanNeural"})
    script(Reply("One is done. Two is next. Three is the last.", chunks=2, hold=True))
    service.flowing.clear()
    listener.say("@coder go")
    assert eventually(lambda: service.texts) == ["One is done."]
    script(Reply("Four."))
    listener.say("@writer go")
    expect(listener.said_by("writer")).to_be_visible()
    model.release()
    expect(listener.said_by("coder")).to_be_visible()
    service.flowing.set()
    eventually(lambda: len(played(listener)) == 3)
    expect(listener.button("Stop reading")).to_be_hidden()
    assert [(text, voice) for text, voice, _ in service.spoken] == [
        ("One is done.", "zh-CN-XiaoxiaoNeural"),
        ("Two is next. Three is the last.", "zh-CN-XiaoxiaoNeural"),
        ("Four.", "en-GB-RyanNeural"),
    ]
    assert (
        played(listener) == [{"seconds": pytest.approx(0.2, abs=0.1), "overlaps": False, "ended": True}] * 3
    )


def test_code_and_marks_are_not_read(listener, service, script):
    script(Reply(ANSWER, chunks=40, pause=0.02))
    listener.say("go")
    eventually(lambda: "up" in "".join(service.texts))
    assert " ".join(" ".join(service.texts).split()) == (
        "The plan. Run all of make test, admin! See the guide or. "
        "first item. 第二项。 好吗？ Name, State. web, up."
    )


def test_stop_silences_the_answer_and_the_next_is_read(listener, service):
    service.mp3, short = hum(60), service.mp3
    listener.say("[[say One. Two.]]")
    expect(listener.said_by("coder")).to_be_visible()
    listener.button("Stop reading").click()
    service.mp3 = short
    eventually(lambda: played(listener)[0].get("ended"), seconds=30)
    listener.say("[[say Three.]]")
    eventually(lambda: played(listener)[1:])
    assert ([sound["seconds"] > 1 for sound in played(listener)], service.texts[-1]) == (
        [True, False],
        "Three.",
    )


def test_an_unreachable_service_is_mentioned_once_and_chat_goes_on(listener, gateway, service):
    listener.expect_errors("503")
    gateway.api("POST", "/api/voice/settings/tts", service_url=f"ws://127.0.0.1:{free_port()}")
    listener.say("one")
    expect(listener.alert).to_contain_text("speech service cannot be reached")
    listener.button("Close").click()
    with listener.page.expect_response("**/api/voice/tts"):
        listener.say("two")
    gateway.api("POST", "/api/voice/settings/tts", service_url=service.url)
    listener.say("three")
    eventually(lambda: played(listener))
    assert (listener.alert.count(), listener.said_by("coder").count()) == (0, 3)


def test_settings_apply_as_they_are_changed(tab, gateway, service):
    page = tab.page
    page.goto(SETTINGS)
    page.get_by_label("Model folder").fill("")
    page.keyboard.press("Enter")
    page.get_by_label("Spoken language").select_option("English")
    expect(page.get_by_text("agw voice download en")).to_be_visible()
    page.get_by_label("Allow reading aloud").click()
    page.get_by_role("combobox", name="Speed").select_option("1.5")
    page.get_by_role("combobox", name="Voice of writer").select_option("ja-JP-NanamiNeural")
    expect(page.get_by_role("combobox", name="Voice of writer")).to_have_value("ja-JP-NanamiNeural")
    expect(page.get_by_role("combobox", name="Speed")).to_have_value("1.5")
    tab.button("Listen: Voice of writer").click()
    eventually(lambda: played(tab))
    assert service.spoken == [("こんにちは、これが私の声です。", "ja-JP-NanamiNeural", "+50%")]

    page.get_by_label("Use voice").click()
    expect(page.get_by_label("Model folder")).to_be_hidden()
    page.go_back()
    expect(tab.transcript).to_be_visible()
    expect(tab.button("Dictate").or_(tab.button("Read answers aloud"))).to_have_count(0)
