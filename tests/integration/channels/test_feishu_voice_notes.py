"""Voice notes, from the simulated Feishu through the real Vosk."""

import asyncio

import pytest

from agw_actors.usecases.configuration import change_config
from serve_app.voice.recognition import Recognition
from tests.office import CHAT, OWNER
from tests.speech import FIRST_PHRASE, MODEL, SECOND, encoded, read_with_vosk

NOTE = encoded(FIRST_PHRASE, "wav", "pcm_s16le")


@pytest.fixture(scope="module")
def recognition():
    return Recognition()


@pytest.fixture(scope="module")
def words():
    return " ".join(read_with_vosk(FIRST_PHRASE))


@pytest.fixture
def transcribe(recognition):
    return recognition.transcribe


@pytest.fixture
def send(office, feishu):
    configure(office, asr={"model_path": str(MODEL)})
    return lambda recording: office.acknowledged(
        feishu.share(CHAT, OWNER, recording, kind="audio", direct=True)
    )


def configure(office, **voice):
    office.run(change_config, {"voice": voice})


def test_a_note_that_starts_with_a_name_goes_to_that_agent_before_later_talk(office, model, send, words):
    office.add_agent(name := words.split()[0], type="openai", endpoint=model.url)
    send(NOTE)
    office.say("and then this", direct=True)
    office.shown(lambda answer: answer.author == "lead")
    assert sorted(answer.author for answer in office.answers()) == ["lead", name]
    said = [(message.content, message.files) for message in office.transcript() if message.role == "user"]
    assert said == [(f"@{words}", ()), ("and then this", ())]


def test_a_quoted_note_is_quoted_by_its_words(office, feishu, model, send, words):
    note = feishu.share(CHAT, "ou_stranger", NOTE, kind="audio")
    office.say("translate that", quote=office.acknowledged(note))
    office.shown(lambda answer: answer.author == "lead")
    assert f"> {words}\n\ntranslate that" in office.transcript()[0].content


@pytest.mark.parametrize(
    ("recording", "asr", "cause"),
    [
        (NOTE, {"model_path": None}, "agw voice download zh"),
        (NOTE, {"longest_seconds": 1}, "limit of 1 s"),
        (b"OggS", {}, "not audio"),
        (encoded(bytes(SECOND // 100), "wav", "pcm_s16le"), {}, "No words"),
    ],
    ids=["no model", "too long", "broken", "silent"],
)
def test_a_note_that_gives_no_words_is_kept_as_a_file_and_the_chat_is_told(
    office, send, recording, asr, cause
):
    configure(office, asr=asr)
    send(recording)
    office.shown(lambda answer: cause in answer.text)
    assert [file.size for file in office.transcript()[0].files] == [len(recording)]


@pytest.mark.parametrize("transcribe", [lambda *_: asyncio.Event().wait()])
def test_a_note_that_takes_too_long_is_kept_as_a_file(office, send):
    office.run(change_config, {"limits": {"preparing_seconds": 2}})
    send(NOTE)
    office.shown(lambda answer: "took too long" in answer.text)
    assert [file.name for file in office.transcript()[0].files] == ["voice.opus"]


@pytest.mark.parametrize("voice", [{"enabled": False}, {"asr": {"voice_notes": False}}])
def test_with_voice_off_a_note_is_just_a_file(office, send, voice):
    configure(office, **voice)
    send(NOTE)
    office.shown(lambda answer: answer.author == "lead")
    assert [file.name for file in office.transcript()[0].files] == ["voice.opus"]
    assert not [answer for answer in office.answers() if "words" in answer.text]
