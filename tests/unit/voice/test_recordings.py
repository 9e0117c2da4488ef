import pytest

from agw_actors.domain.errors import Invalid, TooLarge
from serve_app.voice.recognition import as_written
from serve_app.voice.recordings import decode
from tests.gateway import PIXEL
from tests.speech import PCM, RECORDING, SECOND, encoded


@pytest.mark.parametrize(
    ("heard", "written"),
    [
        ("帮 我 查 一下 天气", "帮我查一下天气"),
        ("打开 wifi 设置 页面", "打开 wifi 设置页面"),
        ("今日 は いい 天気 です", "今日はいい天気です"),
        ("check the weather", "check the weather"),
        ("오늘 날씨 어때", "오늘 날씨 어때"),
        (" 你好  世界 ", "你好世界"),
    ],
)
def test_only_languages_that_are_written_with_spaces_keep_them(heard, written):
    assert as_written(heard) == written


def test_a_wav_file_gives_back_its_samples():
    assert decode(encoded(PCM, "wav", "pcm_s16le"), 60) == PCM


@pytest.mark.parametrize(
    ("container", "codec", "rate", "layout"),
    [
        ("ogg", "libopus", 48_000, "stereo"),
        ("mp3", "libmp3lame", 44_100, "mono"),
        ("mp4", "aac", 8_000, "mono"),
    ],
)
def test_what_phones_record_becomes_16_khz_mono(container, codec, rate, layout):
    pcm = decode(encoded(PCM, container, codec, rate, layout), 60)
    assert len(pcm) == pytest.approx(len(PCM), abs=SECOND / 5)


def test_a_recording_with_a_broken_end_keeps_its_beginning():
    pcm = decode(RECORDING[:-1_500] + b"OggS" + bytes(99), 60)
    assert (len(pcm) > SECOND, PCM.startswith(pcm[:SECOND])) == (True, True)


def test_a_recording_past_the_limit_is_refused():
    with pytest.raises(TooLarge, match="3 s"):
        decode(RECORDING, 3)


@pytest.mark.parametrize("data", [b"", b"OggS", b"words", PIXEL])
def test_what_is_not_audio_is_refused(data):
    with pytest.raises(Invalid, match="not audio"):
        decode(data, 60)


def test_a_playlist_is_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "private.opus").write_bytes(RECORDING)
    with pytest.raises(Invalid, match="not audio"):
        decode(b"ffconcat version 1.0\nfile private.opus\n", 60)
