"""`agw channel add feishu` and `agw doctor`, on a home whose gateway is stopped."""

import json
import subprocess

import pytest

from agw_actors.channels.feishu import needs
from tests.gateway import AGW, run_agw
from tests.simulators.feishu import GROUP_MESSAGES


def add_by_scan(home, feishu, **scan):
    command = [AGW, "channel", "add", "feishu", "--domain", feishu.url, "--home", home]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True) as adding:
        shown = ""
        for line in adding.stdout:
            shown += line
            if line.startswith("http"):
                app = feishu.scan(line.strip(), "ou_scanner", **scan)
    return app, shown, adding.returncode


def test_a_scan_creates_an_app_that_lacks_nothing_and_makes_the_scanner_its_owner(tmp_path, feishu):
    app, shown, code = add_by_scan(tmp_path, feishu)
    assert (code, "█" in shown, app.app_secret in shown, "/pair" in shown) == (0, True, False, False)
    [channel] = json.loads(run_agw(tmp_path, "channel", "list", "--json").stdout)
    assert (channel["app_id"], channel["owners"]) == (app.app_id, ["ou_scanner"])

    app.scopes.remove(GROUP_MESSAGES)
    findings = json.loads(run_agw(tmp_path, "doctor", "--json").stdout)
    [problem] = [finding["problem"] for finding in findings if finding["check"] == "channel feishu"]
    assert (GROUP_MESSAGES in problem, "publish" in problem) == (True, True)

    again = run_agw(tmp_path, "channel", "add", "feishu", "--domain", feishu.url)
    assert ("already a channel" in again.stderr, again.stdout) == (True, "")


@pytest.mark.parametrize(("error", "words"), [("access_denied", "declined"), ("expired_token", "expired")])
def test_a_scan_that_fails_says_why(tmp_path, feishu, error, words):
    _, shown, code = add_by_scan(tmp_path, feishu, error=error)
    assert (code, words in shown.splitlines()[-1]) == (1, True)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda app: app.scopes.remove("im:resource"), "im:resource is missing"),
        (
            lambda app: (app.scopes.remove(GROUP_MESSAGES), app.requested_scopes.add(GROUP_MESSAGES)),
            "not granted",
        ),
        (lambda app: app.scopes.remove(needs.OWN_SET_UP), "checking the events"),
        (lambda app: app.events.remove(needs.RECALL), "im.message.recalled_v1 is missing"),
        (lambda app: app.callbacks.clear(), "Buttons will not work"),
        (lambda app: setattr(app, "published", False), "not published"),
        (lambda app: setattr(app, "under_review", True), "administrator's approval"),
    ],
)
async def test_each_missing_step_is_named(feishu, channel, spoil, words):
    assert await channel.examine() == []
    spoil(feishu.app)
    [problem] = await channel.examine()
    assert words in problem


async def test_a_wider_scope_stands_for_the_narrow_ones(feishu, channel):
    feishu.app.scopes ^= {"im:message", "im:message:readonly", "im:message:send_as_bot"}
    assert await channel.examine() == []
