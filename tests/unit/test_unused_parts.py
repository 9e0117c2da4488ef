"""What a gateway does not use, its processes do not load."""

import subprocess
import sys

import pytest

VOICE_AND_FEISHU = {"vosk", "av", "edge_tts", "lark_oapi"}
ANALYTICS = {"duckdb", "agw_actors.store.analytics", "agw_actors.store.exports"}


@pytest.mark.parametrize(
    ("modules", "unused"),
    [
        ("serve_app.deployment, serve_app.voice.deployment", {"duckdb"}),
        ("agw_actors.actors.ledger.actor, agw_actors.actors.channel.actor", set()),
        ("agw_actors.actors.agent.actor, agw_actors.backends.openai", {*ANALYTICS, "rich", "tree_sitter"}),
    ],
)
def test_a_process_loads_no_voice_and_no_feishu_sdk_until_it_needs_them(modules, unused):
    script = f"import sys, {modules}; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    assert set(loaded.stdout.split()) & (unused | VOICE_AND_FEISHU) == set()
