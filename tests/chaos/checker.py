"""Judges a run by its evidence alone."""

import re
from collections import Counter

_MARK = re.compile(r"\bm\d+[abc]?\b")
_CARDS = "abc"


def faults_in(evidence):
    checks = (_storage, _answers, _order, _boards, _chats, _sockets, _side_effects, _leftovers)
    return [fault for check in checks for fault in check(evidence)]


def failures_in(evidence):
    """The visible failures, which are no faults."""
    return [message for room in evidence.transcripts.values() for message in room if _is_failure(message)]


def _storage(evidence):
    for request in evidence.requests:
        ids = [message["id"] for message in _copies(evidence, request)]
        if len(ids) != 1:
            yield f"{request.mark} is stored {len(ids)} times"
        elif request.message_id not in (None, *ids):
            yield f"{request.mark} was acknowledged as {request.message_id}, but is stored as {ids[0]}"


def _answers(evidence):
    for request in evidence.requests:
        if request.agent:
            ends = _ends(evidence, request)
            if len(ends) != 1:
                yield f"{request.mark} has {len(ends)} answers or failures: {_texts(ends)}"
            elif not _is_failure(ends[0]) and ends[0]["content"] != f"done {request.mark}":
                yield f"{request.mark} has a wrong answer: {_texts(ends)}"


def _order(evidence):
    for room in evidence.transcripts:
        requests = [request for request in evidence.requests if request.room == room]
        stored = [message["id"] for request in requests for message in _copies(evidence, request)]
        if stored != sorted(stored):
            yield f"{room} does not have its messages in the order of writing"
        for agent in {request.agent for request in requests} - {None}:
            asked = (request for request in requests if request.agent == agent)
            answered = [message["id"] for request in asked for message in _ends(evidence, request)]
            if answered != sorted(answered):
                yield f"{agent} answered out of order in {room}"


def _boards(evidence):
    """The plan is a chain of three cards. After one that fails, the rest never run."""
    for request in evidence.requests:
        if request.agent:
            continue
        replies, states = _replies(evidence, request), [c["state"] for c in evidence.boards[request.room]]
        said = [message["content"].split()[:2] for message in replies if message["role"] == "agent"]
        done = [mark for word, mark in said if word == "done"]
        words = Counter(word for word, _ in said)
        failures = sum(map(_is_failure, replies))
        if words["plan"] > 1 or len(states) != len(_CARDS) * words["plan"]:
            yield f"the board of {request.mark} has {words['plan']} plans and {len(states)} cards"
        if done != [request.mark + card for card in _CARDS[: states.count("completed")]]:
            yield f"the board of {request.mark} is {states}, but its answers are {done}"
        if words["summary"] > 1 or not (failures or (words["summary"] and len(done) == len(_CARDS))):
            yield f"the board of {request.mark} did not end once: {states}, {_texts(replies)}"


def _chats(evidence):
    for chat, posts in evidence.chats.items():
        rooms = dict.fromkeys(request.room for request in evidence.requests if request.chat == chat)
        stored = [message for room in rooms for message in evidence.transcripts[room]]
        stored.sort(key=lambda message: message["id"])
        for agent in {message["sender"] for message in stored if message["role"] == "agent"}:
            owed = [_gist(each["content"]) for each in stored if each["sender"] == agent]
            answers = [post for post in posts if post["author"] == agent and not _is_stopped(post)]
            if (shown := [_gist(post["text"]) for post in answers]) != owed:
                yield f"{chat} shows {shown} of {agent}, who answered {owed}"
        shown = sum("could not answer" in post["text"] for post in posts if post["author"] is None)
        if shown != (owed := sum(map(_is_failure, stored))):
            yield f"{chat} shows {shown} of {owed} failures"
        if streaming := [post["text"] for post in posts if post["streaming"]]:
            yield f"{chat} has cards that still stream: {streaming}"


def _sockets(evidence):
    for room, messages in evidence.followed.items():
        sent, stored = (
            [message["id"] for message in each] for each in (messages, evidence.transcripts[room])
        )
        if sent != stored:
            yield f"the socket of {room} was sent {sent}, not {stored}"


def _side_effects(evidence):
    """A prompt comes again only with a warning, and with a notice in its room. A risky step needs a yes."""
    deeds = Counter(evidence.deeds)
    for request in evidence.requests:
        repeats = 0
        for mark in (request.mark, *(request.mark + card for card in _CARDS)):
            again = [prompt for prompt in evidence.prompts if prompt["mark"] == mark][1:]
            repeats += len(again)
            if not all(prompt["warned"] for prompt in again):
                yield f"{mark} was sent again with no warning"
        notices = sum("was interrupted. It is asked" in text for text in _texts(_replies(evidence, request)))
        if repeats > notices:
            yield f"{request.mark} was sent again {repeats} times, and its room was told {notices} times"
        ids = [message["id"] for message in _copies(evidence, request)]
        approved = sum(message_id in ids for message_id in evidence.approvals.values())
        if deeds[request.mark] > min(approved, 1 + repeats):
            yield f"{request.mark} was done {deeds[request.mark]} times, and approved {approved} times"


def _leftovers(evidence):
    yield from (f"still open: {work}" for work in evidence.unfinished)
    yield from (f"left behind: {process}" for process in evidence.survivors)


def _copies(evidence, request):
    messages = evidence.transcripts[request.room]
    return [each for each in messages if each["role"] == "user" and request.mark in _marks(each["content"])]


def _replies(evidence, request):
    ids = {message["id"] for message in _copies(evidence, request)}
    messages = evidence.transcripts[request.room]
    return [each for each in messages if each["role"] != "user" and each["request_id"] in ids]


def _ends(evidence, request):
    return [each for each in _replies(evidence, request) if each["role"] == "agent" or _is_failure(each)]


def _is_failure(message):
    return message["role"] == "system" and "could not answer" in message["content"]


def _is_stopped(post):
    return post["text"].endswith(("(stopped)", "(see below)"))


def _gist(answer):
    """In a chat, the files that it changed follow."""
    return answer.partition("\n")[0].strip()


def _marks(text):
    return sorted(set(_MARK.findall(text)))


def _texts(messages):
    return [message["content"] for message in messages]
