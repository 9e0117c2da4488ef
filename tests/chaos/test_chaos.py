"""A short run, and the proof that its checker can fail."""

from copy import deepcopy
from dataclasses import replace

import pytest

from tests.chaos.checker import faults_in
from tests.chaos.run import run_chaos

pytestmark = pytest.mark.timeout(900)

VICTIMS = ["ledger", "board", "channel", "agent:writer", "agent:worker", "program", "web replica", "gateway"]


@pytest.fixture(scope="module")
def evidence(tmp_path_factory):
    return run_chaos(tmp_path_factory.mktemp("chaos"), VICTIMS, seed=1)[0]


def test_nothing_is_lost_or_repeated_when_each_process_is_killed_at_work(evidence):
    assert faults_in(evidence) == []


def first(evidence, role):
    """An essay, or its answer."""
    return next(message for message in evidence.transcripts["oc_essays"] if message["role"] == role)


def lose_message(evidence):
    evidence.transcripts["oc_essays"].remove(first(evidence, "user"))


def answer_twice(evidence):
    evidence.transcripts["oc_essays"].append(first(evidence, "agent"))


def answer_late(evidence):
    first(evidence, "agent")["id"] += 10**6


def post_twice(evidence):
    evidence.chats["oc_essays"] *= 2


def skip_on_socket(evidence):
    evidence.followed["by-socket"].pop(0)


def prompt_again_silently(evidence):
    evidence.prompts.append(evidence.prompts[0] | {"warned": False})


def act_unasked(evidence):
    evidence.deeds.append(next(request.mark for request in evidence.requests if request.room == "oc_essays"))


def double_cards(evidence):
    for cards in evidence.boards.values():
        cards *= 2


def misnumber(evidence):
    evidence.requests[0] = replace(evidence.requests[0], message_id=10**6)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lose_message, "stored 0 times"),
        (answer_twice, "2 answers"),
        (answer_late, "out of order"),
        (post_twice, "oc_essays shows"),
        (skip_on_socket, "the socket of"),
        (prompt_again_silently, "with no warning"),
        (act_unasked, "approved 0 times"),
        (double_cards, "6 cards"),
        (misnumber, "was acknowledged as"),
    ],
)
def test_the_checker_finds(evidence, spoil, words):
    spoil(spoilt := deepcopy(evidence))
    assert words in "\n".join(faults_in(spoilt))
