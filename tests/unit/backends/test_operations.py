"""What each backend's requests for permission become, and what Guardian makes of them."""

from pathlib import Path

import pytest
from acp import schema

from agw_actors.actors.agent.link import Link, Machine
from agw_actors.actors.agent.reviewing import review
from agw_actors.backends.acp.content import operations_of
from agw_actors.backends.hermes import approvals
from agw_actors.backends.hermes.wire import Event
from agw_actors.backends.opencode.environment import asking_first, rules_in
from agw_actors.backends.opencode.permissions import Rule, asks_first
from agw_actors.backends.opencode.wire import PermissionRequest
from agw_actors.domain.stream import Ask
from agw_actors.domain.team import Agent
from agw_actors.settings.home import Home

DIFF = "--- /srv/app/a.py\n+++ /srv/app/a.py\n@@ -1 +1 @@\n-1\n+2\n"


def opencode(permission, *patterns, **metadata):
    return PermissionRequest("id", permission, list(patterns), metadata).ask


def acp(kind, title="tool", **fields):
    call = schema.ToolCallUpdate.model_validate({"toolCallId": "1", "kind": kind, "title": title, **fields})
    return Ask("id", "permission", title, operations=operations_of(call))


def hermes(command, key):
    return approvals.ask("id", Event("approval.request", command=command, pattern_key=key))


def edit(path):
    return acp("edit", content=[{"type": "diff", "path": path, "oldText": "1", "newText": "2"}])


@pytest.fixture
def link():
    agent = Agent(name="a", type="opencode", endpoint="http://127.0.0.1:4096", workspace="/srv/app")
    return Link(agent, Machine(Home.at(Path("/srv/gateway")), {"HOME": "/srv"}), frozenset())


@pytest.mark.parametrize(
    ("ask", "risk"),
    [
        (opencode("bash", command="ls"), "low"),
        (opencode("bash", command="git reset --hard"), "high"),
        (opencode("bash", command="cat /srv/gateway/config.json"), "high"),
        (opencode("bash", command="cat ~/gateway/config.json"), "high"),
        (opencode("bash", command="curl localhost:4096/permission"), "high"),
        (opencode("bash", command="echo $OPENCODE_SERVER_PASSWORD"), "high"),
        (opencode("external_directory", command="rm hosts", directories=["/etc"]), "high"),
        (opencode("external_directory", filepath="/srv/gateway/secrets.json"), "high"),
        (opencode("edit", filepath="/srv/app/a.py", diff=DIFF), "low"),
        (opencode("edit", diff=DIFF, files=[{"filePath": "/srv/app/a.py", "movePath": "/etc/a"}]), "high"),
        (opencode("read", ".env"), "medium"),
        (opencode("database_drop", "*"), "medium"),
        (acp("execute", rawInput={"command": ["bash", "-lc", "ls"]}), "low"),
        (acp("execute", rawInput={"command": ["rm", "hosts"], "cwd": "/etc"}), "high"),
        (acp("other", rawInput={"command": "ls"}), "medium"),
        (acp("delete", locations=[{"path": "/srv/app/a.py"}]), "medium"),
        (edit("/srv/app/a.py"), "low"),
        (edit("/srv/app/.guardian.toml"), "high"),
        (hermes("rm -rf build", "recursive delete"), "low"),
        (hermes("execute_code <<'PY'\nwipe()\nPY", "execute_code"), "medium"),
    ],
)
def test_a_request_is_reviewed_or_else_asked_about(link, ask, risk):
    assert review(ask, link).risk == risk


def test_a_leave_covers_the_same_command_or_file_and_no_other(link):
    asks = [opencode("bash", command=f"rm -rf {name}") for name in ("a", "a", "b")]
    asks += [opencode("edit", filepath="/srv/app/a.py", diff=DIFF + more) for more in ("", "+3\n")]
    scopes = [review(ask, link).scope for ask in asks]
    assert [scopes.index(scope) for scope in scopes] == [0, 0, 2, 3, 3]


@pytest.mark.parametrize(
    ("own", "expected"),
    [
        ("{}", "always"),
        ('{"permission": "allow"}', "always"),
        ('{"permission": {"bash": {"git *": "allow"}}}', "partly"),
        ('{"permission": {"bash": "allow"}}', "partly"),
        ('{"permission": {"bash": "allow", "edit": "allow"}}', "never"),
    ],
)
def test_opencodes_rules_say_whether_it_asks(own, expected):
    rules = [Rule("*", "*", "allow"), *rules_in(asking_first({"OPENCODE_CONFIG_CONTENT": own}))]
    assert asks_first([rules]) == expected
