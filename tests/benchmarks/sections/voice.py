"""What AGW adds to Vosk's own time, and what a dictation adds to chat's."""

import time
from concurrent.futures import ThreadPoolExecutor
from statistics import median, quantiles

from tests.benchmarks import targets
from tests.benchmarks.client import talk
from tests.benchmarks.figures import Figure
from tests.benchmarks.stage import Stage
from tests.benchmarks.systems import agw
from tests.gateway import Gateway
from tests.speech import MODEL, PCM, SECOND, dictation, frames, read_with_vosk, vosk_model

_ROUNDS = 3
_CHAT_ROUNDS = 2
_REST_SECONDS = 0.2


def measure(stage: Stage) -> list[Figure]:
    vosk_model()
    with agw.start(stage, AGW_VOICE__ASR__MODEL_PATH=str(MODEL)) as system:
        first_use = _first_use(system.gateway)
        stage.say(f"  {_ROUNDS} transcriptions each")
        direct, through = zip(*(_transcribe_both_ways(system.gateway) for _ in range(_ROUNDS)), strict=True)
        stage.say("  chat beside a dictation")
        talk(system)
        alone, beside, waits = [], [], []
        with ThreadPoolExecutor() as speaker:
            for _ in range(_CHAT_ROUNDS):
                alone += _chat_during(system, speaker.submit(time.sleep, len(PCM) / SECOND))
                beside += _chat_during(system, speaking := speaker.submit(_dictate_live, system.gateway))
                waits.append(speaking.result())
    return [
        Figure("First dictation, until the model listens (s)", {"AGW": first_use}),
        Figure(
            f"Transcribing {len(PCM) / SECOND:.1f} s of speech (ms)",
            {"Direct": median(direct), "AGW": median(through)},
        ),
        targets.TRANSCRIPTION.measured(median(a / b for a, b in zip(through, direct, strict=True))),
        Figure("End of a live dictation to its last words (ms)", {"AGW": median(waits)}),
        Figure("First token during a dictation, p50 (ms)", {"AGW": median(beside)}),
        Figure("First token during a dictation, p99 (ms)", {"AGW": quantiles(beside, n=100)[-1]}),
        targets.CHAT_BESIDE_DICTATION.measured(median(beside) / median(alone)),
    ]


def _first_use(gateway: Gateway) -> float:
    began = time.perf_counter()
    with dictation(gateway) as socket:
        socket.until("partial")
        return time.perf_counter() - began


def _transcribe_both_ways(gateway: Gateway) -> tuple[float, float]:
    began = time.perf_counter()
    expected = read_with_vosk(PCM)
    halfway = time.perf_counter()
    with dictation(gateway) as socket:
        socket.say(PCM)
        heard = socket.utterances()
        ended = time.perf_counter()
    if heard != expected:
        raise RuntimeError(f"AGW heard {heard}, and Vosk itself {expected}.")
    return (halfway - began) * 1000, (ended - halfway) * 1000


def _dictate_live(gateway: Gateway) -> float:
    with dictation(gateway) as socket:
        for frame in frames(PCM):
            time.sleep(len(frame) / SECOND)
            socket.connection.send(frame)
        stopped = time.perf_counter()
        socket.utterances()
        return (time.perf_counter() - stopped) * 1000


def _chat_during(system: agw.Agw, meanwhile) -> list[float]:
    first_tokens = []
    while not meanwhile.done():
        first_tokens += talk(system).first_tokens
        time.sleep(_REST_SECONDS)
    return first_tokens
