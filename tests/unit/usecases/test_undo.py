"""Listing, handing over, undoing and redoing changes, on real files and real snapshots."""

import asyncio

import pytest

from agw_actors.actors.agent.vault import Vault
from agw_actors.domain.stream import End
from agw_actors.domain.team import Coverage
from agw_actors.settings.home import Home
from agw_actors.usecases import agent_reports, team
from agw_actors.usecases.agent_reports import Result
from agw_actors.usecases.changes import record_changes
from agw_actors.usecases.restores import report_restored
from agw_actors.usecases.views import request_result
from tests.desk import GROUP, MEMBER, OTHER
from tests.workspaces import fill, picture


class Project:
    """A workspace that `coder` and `writer` share, and their actors' part in its snapshots."""

    def __init__(self, desk, folder):
        self.desk = desk
        self.root = fill(folder / "project", {"a.txt": "one\n", "b.txt": "two\n", ".gitignore": ".env\n"})
        self._vault = Vault(Home(folder / "home"), str(self.root))
        self._before = {}
        for name in ("coder", "writer"):
            desk.report(name, "online", coverage=Coverage("always", str(self.root)))

    def begin(self, name, *, may_write=True):
        snapshot = self._before[name] = self._wait(self._vault.take)
        self.desk.run(agent_reports.report_snapshot, self.desk.claim(name), snapshot, may_write=may_write)
        self.desk.now += 1

    def end(self, name, answer="done"):
        recorded = self._wait(self._vault.changes_since, self._before[name].id, str)
        self.desk.run(record_changes, self.desk.claim(name).attempt_key, recorded)
        self.desk.finish(name, Result(End("completed" if answer else "cancelled", answer), arrived=True))
        self.desk.now += 1

    def work(self, name, files, answer="done"):
        """A content of None deletes."""
        self.begin(name)
        for path, content in files.items():
            (self.root / path).unlink() if content is None else fill(self.root, {path: content})
        self.end(name, answer)

    def restore(self):
        while jobs := self.desk.run(lambda tx: list(tx.store.restores)):
            job, span = jobs[0], jobs[0].spans[0]
            restored = self._wait(self._vault.revert, span)
            for _ in range(2):  # Any report may be repeated.
                self.desk.run(report_restored, self.desk.leases[job.agent], job.id, span, restored)

    def command(self, text, where="default", sender=None, **fields):
        request = self.desk.say(text, where, sender, **fields)
        self.restore()
        return self.desk.run(request_result, request)

    def _wait(self, work, *arguments):
        async def run():
            return await work(*arguments)

        return asyncio.run(run())


@pytest.fixture
def project(desk, tmp_path):
    return Project(desk, tmp_path)


def test_the_answer_lists_the_files_and_undo_and_redo_move_just_those(desk, project):
    before = picture(project.root)
    desk.say("@coder go", GROUP)
    project.work("coder", {"a.txt": "1\n", "b.txt": None, "`@writer`\n": "x", "__pycache__/a.pyc": "x"})
    assert desk.outbox()[-1].post.text == (
        "done\n\n**Changed files: 3** · `/undo 1`\n\n"
        "- `` `@writer`� `` created\n- `a.txt` edited\n- `b.txt` deleted"
    )
    fill(project.root, {"mine.txt": "by a person"})
    after = picture(project.root)
    untouched = {path: state for path, state in after.items() if path.startswith(("mine", "__py"))}
    assert project.command("/undo", GROUP).state == "completed"
    assert picture(project.root) == before | untouched
    assert project.command("/重做", GROUP).state == "completed"
    assert picture(project.root) == after
    assert desk.sql("SELECT kind, outcome, who FROM audit") == [
        ("undo", "done", "Olive"),
        ("redo", "done", "Olive"),
    ]


def test_a_file_that_has_changed_since_stops_it_and_is_named(desk, project):
    desk.say("@coder go")
    project.work("coder", {"a.txt": "1", "b.txt": "2"})
    now = picture(fill(project.root, {"b.txt": "by a person"}))
    result = project.command("/undo")
    assert (result.state, result.answer.endswith("since: `b.txt`"), picture(project.root)) == (
        "failed",
        True,
        now,
    )


def test_a_file_outside_the_snapshot_is_named_and_left(desk, project):
    desk.say("@coder go")
    project.work("coder", {".env": "KEY=1", "a.txt": "1"})
    assert "`.env` created (no undo: ignored)" in project.command("/undo").answer
    assert [(project.root / name).read_text() for name in (".env", "a.txt")] == ["KEY=1", "one\n"]


def test_a_second_undo_offers_the_turn_before_and_redo_goes_back_in_order(desk, project):
    for text in ("first", "second"):
        desk.say("@coder go")
        project.work("coder", {"a.txt": text})
    seen = []
    for command in ("/undo", "/undo", "/undo 1", "/undo", "/redo", "/redo", "/redo"):
        result = project.command(command)
        seen.append(
            ((project.root / "a.txt").read_text(), result.state, [each.turn_id for each in result.changes])
        )
    assert seen == [
        ("first", "completed", []),
        ("first", "completed", [1]),
        ("one\n", "completed", []),
        ("one\n", "failed", []),
        ("first", "completed", []),
        ("second", "completed", []),
        ("second", "failed", []),
    ]


def test_members_undo_only_their_own_and_not_an_owners_undo(desk, project):
    desk.say("@coder go", GROUP, MEMBER)
    project.work("coder", {"a.txt": "1"})
    assert "no recorded changes" in project.command("/undo", GROUP, OTHER).answer
    assert "Only an owner" in project.command("/undo 1", GROUP, OTHER).answer
    assert "no recorded changes" in project.command("/undo 1").answer  # Another room's.
    assert "Usage" in project.command("/undo everything", GROUP).answer
    assert project.command("/undo 1", GROUP).state == "completed"
    assert "Only an owner" in project.command("/redo 1", GROUP, MEMBER).answer
    assert desk.sql("SELECT outcome, who FROM audit") == [
        ("refused", "Otto"),
        ("done", "Olive"),
        ("refused", "Mo"),
    ]


def overlap(project, *, writer_writes=True):
    project.begin("coder")
    project.begin("writer", may_write=writer_writes)
    fill(project.root, {"a.txt": "coder's"} | ({"b.txt": "writer's"} if writer_writes else {}))
    project.end("writer")
    project.end("coder")


def test_turns_that_overlapped_are_not_told_apart(desk, project):
    desk.say("@coder go")
    desk.say("@writer go", GROUP)
    overlap(project)
    now = picture(project.root)
    assert "some of these may be its changes" in desk.outbox()[-1].post.text
    assert "overlapped with writer's turn 2" in project.command("/undo").answer
    assert picture(project.root) == now


def test_turns_of_one_request_that_overlapped_are_undone_together(desk, project):
    before = picture(project.root)
    desk.say("@coder @writer go")
    overlap(project)
    assert (project.command("/undo").state, picture(project.root)) == ("completed", before)


def test_a_turn_that_only_read_is_not_charged_with_anothers_changes(desk, project):
    desk.say("@coder go")
    reading = desk.say("@writer look", GROUP)
    overlap(project, writer_writes=False)
    assert (desk.run(request_result, reading).changes, project.command("/undo").state) == ((), "completed")


def test_a_chain_is_handed_its_diffs_and_undone_backwards(desk, project):
    desk.say("@coder go")
    project.work("coder", {"a.txt": "draft\n"}, "@writer polish it")
    assert "-one\n+draft" in desk.prompt("writer").text
    project.work("writer", {"a.txt": "polished\n"})
    project.command("/undo")
    assert (project.root / "a.txt").read_text() == "one\n"


def test_a_card_that_takes_over_a_stopped_one_gets_its_diff(desk, project):
    task = desk.new_task("Write")
    desk.answer("lead", "- @coder draft it")
    desk.say("/card 1 reassign writer", task)
    project.work("coder", {"a.txt": "half\n"}, answer="")
    assert "coder gave no answer, but changed files." in desk.notices(task)
    assert "+half" in desk.prompt("writer").text


def test_undo_and_turns_keep_out_of_each_others_way_and_the_agent_is_told(new_desk, tmp_path):
    desk = new_desk(on_disk=True)
    project = Project(desk, tmp_path)
    desk.say("@coder go")
    project.work("coder", {"a.txt": "1"})
    desk.say("@writer go", GROUP)
    assert "writer is at work" in project.command("/undo").answer
    desk.answer("writer")
    undo = desk.say("/undo")
    desk.say("@coder go on")
    assert (desk.working(), desk.run(request_result, undo).state) == ([], "running")
    desk.restart()
    assert len(desk.start_actor("coder").restores) == 1
    project.restore()
    assert "admin undid what you changed" in desk.prompt("coder").text


def test_disabling_the_agent_ends_its_undo_and_frees_the_workspace(desk, project):
    desk.say("@coder go")
    project.work("coder", {"a.txt": "1"})
    undo = desk.say("/undo")
    desk.say("@writer go")
    desk.run(team.change_agent, "coder", {"enabled": False})
    assert (desk.run(request_result, undo).state, desk.working()) == ("failed", ["writer"])
