"""`agw chat --url`, as a CI job with no home of its own runs it."""

import json
import uuid
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.gateway import eventually, run_agw


@pytest.fixture
def job(site, tmp_path):
    """Its token is limited to the room `job.room`."""

    def run(*arguments, **environment):
        how = {"AGW_URL": f"{site.url}/", "AGW_TOKEN": token} | environment
        return run_agw(tmp_path / "no home", "chat", *arguments, **how)

    run.room, run.name = site.new_room(), f"ci-{uuid.uuid4().hex[:6]}"
    token = site.api("POST", "/api/tokens", name=run.name, rooms=[run.room])["token"]
    yield run
    site.model.release()
    assert not (tmp_path / "no home").exists()


def test_the_exit_code_tells_how_it_went(site, job, tmp_path):
    (tmp_path / "build.log").write_text("it broke")
    done = job("--wait", "--json", "--file", tmp_path / "build.log", "[[say fixed]]")
    assert (done.returncode, json.loads(done.stdout)["answer"]) == (0, "fixed")
    request = site.messages(job.room)[0]
    assert (request["sender"], request["files"][0]["name"]) == (job.name, "build.log")
    streamed = job("[[say again]]")
    assert (streamed.returncode, streamed.stdout) == (0, "lead: again\n")
    failed = job("--wait", "--json", "[[error 400]]")
    assert (failed.returncode, json.loads(failed.stdout)["state"]) == (1, "failed")
    late = job("--json", "--timeout", "0.2", "[[hold]]")
    assert (late.returncode, json.loads(late.stdout)["state"]) == (3, "running")


def test_it_waits_through_a_spent_budget(site, job):
    site.api("PUT", "/api/config", budgets={"task_tokens": 1})
    site.ask("hello", job.room)
    with ThreadPoolExecutor() as pool:
        waiting = pool.submit(job, "--wait", "[[say at last]]")
        [request] = eventually(lambda: [m for m in site.messages(job.room) if m["sender"] == job.name])
        assert site.outcome(request["id"])["waiting"]
        site.api("PUT", "/api/config", budgets={"task_tokens": 0})
    assert (waiting.result().returncode, waiting.result().stdout.splitlines()[-1][-7:]) == (0, "at last")


@pytest.mark.parametrize(
    ("environment", "arguments", "words"),
    [
        ({"AGW_TOKEN": ""}, (), "needs a token"),
        ({"AGW_TOKEN": "agw_revoked"}, ("--wait",), "missing, wrong or expired"),
        ({"AGW_URL": "agw.example.com"}, (), "--url must be http"),
        ({"AGW_URL": "http://127.0.0.1:1"}, (), "does not answer"),
        ({}, ("--room", "default"), "no room"),
    ],
)
def test_each_mistake_is_named(job, environment, arguments, words):
    result = job(*arguments, "hello", **environment)
    code = 4 if words == "does not answer" else 1
    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (code, "", 1)
    assert words in result.stderr
