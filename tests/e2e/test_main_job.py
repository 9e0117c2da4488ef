"""A Feishu group talks to a real OpenCode and an OpenAI-compatible model, through a crash."""

import re

import pytest

from tests.gateway import Gateway, eventually, is_running
from tests.peers.opencode import OpenCodeServer
from tests.simulators.feishu import FeishuSimulator
from tests.simulators.model import ScriptedModel

CHAT, PERSON = "oc_team", "ou_person"


@pytest.mark.timeout(400)
def test_two_agents_stream_at_once_and_go_on_in_their_sessions_after_kill_9(tmp_path):
    with (
        ScriptedModel() as coder_model,
        ScriptedModel() as writer_model,
        OpenCodeServer(coder_model) as opencode,
        FeishuSimulator() as feishu,
        Gateway(tmp_path / "home") as gateway,
    ):
        models = (coder_model, writer_model)

        def cards(word, *, streaming):
            found = [
                card for card in feishu.answers(CHAT) if card.streaming == streaming and word in card.text
            ]
            return sorted(card.author for card in found) == ["coder", "writer"]

        def hold_both(text):
            message_id = feishu.say(CHAT, PERSON, f"@coder @writer {text} [[hold]]")
            for model in models:
                model.wait_until_held(timeout=90)
            eventually(lambda: cards("echo", streaming=True))
            return message_id

        def release_both(word):
            for model in models:
                model.release()
            eventually(lambda: cards(word, streaming=False))

        for command in (
            f"agent add coder --type opencode --endpoint {opencode.url} --password {opencode.password}",
            f"agent add writer --type openai --endpoint {writer_model.url}",
            f"channel add feishu --app-id {feishu.app_id} --app-secret {feishu.app_secret}"
            f" --domain {feishu.url}",
        ):
            assert gateway.agw(*command.split()).returncode == 0
        feishu.say(CHAT, PERSON, eventually(lambda: re.search(r"/pair \w+", gateway.output)).group())
        assert "owner" in eventually(lambda: feishu.answers(CHAT))[0].text

        # Both are in the middle of their answers at once, in Feishu and on the web.
        hold_both("remember the marmalade")
        [room] = [room["id"] for room in gateway.api("GET", "/api/rooms") if room["kind"] == "chat"]
        with gateway.socket(room) as web:
            so_far = {turn["agent"]: turn["text"] for turn in web.subscribed["turns"]}
            assert sorted(so_far) == ["coder", "writer"]
            assert all(so_far.values())
            release_both("marmalade")
            web.until("request_ended")
            for agent, start in so_far.items():
                rest = "".join(event["text"] for event in web.data("agent_event", agent=agent, kind="text"))
                assert [start + rest] == [log["content"] for log in web.data("log", sender=agent)]
        sessions = [session["id"] for session in opencode.get("/session")]
        assert len(sessions) == 1

        # The gateway dies in the middle of the next two answers, and Feishu delivers that message again.
        interrupted = hold_both("and the quince")
        old_processes = gateway.processes()
        gateway.kill()
        writer_model.wait_for_hang_up()
        gateway.start()
        assert not any(map(is_running, old_processes))
        feishu.redeliver(interrupted)
        writer_model.wait_until_held(timeout=90)
        release_both("quince")
        assert len(coder_model.requests) == 2  # OpenCode's turn was re-attached, not sent again.
        assert "interrupted" in writer_model.requests[-1]["messages"][-1]["content"]

        feishu.say(CHAT, PERSON, "@coder @writer what was it again")
        eventually(lambda: cards("again", streaming=False))
        assert [session["id"] for session in opencode.get("/session")] == sessions
        for model in models:
            answers = [
                said["content"] for said in model.requests[-1]["messages"] if said["role"] == "assistant"
            ]
            assert ["marmalade" in str(answers[0]), "quince" in str(answers[1])] == [True, True]
        assert len(feishu.answers(CHAT)) == 7
        assert len(gateway.messages(room)) == 9
        assert (feishu.streaming(), feishu.open_connections()) == ([], 1)
