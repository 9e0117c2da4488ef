"""Checkpoints, workflows and restores, on real files."""

import hashlib
import os
import random
import shutil
import sqlite3
import time
from contextlib import closing
from dataclasses import replace
from functools import partial
from multiprocessing import get_context

import pytest

from agw_actors.guardian.errors import GuardianError
from agw_actors.guardian.store import DAY, MB, Limits
from tests.workspaces import NAMES, fill, git, guardian_in, killed_at, picture, scramble


@pytest.fixture
def guardian(tmp_path):
    return guardian_in(tmp_path)


@pytest.fixture
def root(guardian):
    return fill(guardian.workspace, {"app.py": "one", "src/lib/util.py": "util", "src/main.py": "main"})


def run(guardian, *files, **options):
    return guardian.run_workflow(
        str(guardian.workspace), "ls", files, allow_shell=True, allow_writes=True, **options
    )


def restore(guardian, workflow):
    return guardian.restore_workflow(workflow["workflowId"])


def test_bytes_modes_and_links_come_back_and_new_files_go(guardian, root):
    fill(root, {"logo.png": bytes(range(256)), "run.sh": "#!/bin/sh\r\n"})
    (root / "run.sh").chmod(0o750)
    (root / "src").chmod(0o700)
    (root / "latest").symlink_to("./src/")
    before = picture(root)
    workflow = run(guardian, "logo.png", "run.sh", "latest", "new/deep/file.txt")
    fill(root, {"logo.png": "text", "new/deep/file.txt": "new"})
    (root / "run.sh").chmod(0o644)
    (root / "latest").unlink()
    shutil.rmtree(root / "src")
    result = restore(guardian, workflow)
    assert (result["success"], result["restoredCount"]) == (True, 4)
    assert picture(root) == before


def test_a_restore_can_be_undone_and_that_undone_again(guardian, root):
    before, workflow = picture(root), run(guardian, "app.py", "new/file")
    damaged = picture(fill(root, {"app.py": "two", "new/file": "new"}))
    undone = guardian.restore_workflow(restore(guardian, workflow)["undoId"])
    assert picture(root) == damaged
    guardian.restore_workflow(undone["undoId"])
    assert picture(root) == before
    assert "undoId" not in restore(guardian, workflow)


def test_only_what_was_recorded_is_touched(guardian, root):
    workflow = run(guardian, "src", "new/mine")
    fill(
        root,
        {
            "src/main.py": "bad",
            "src/theirs.py": "kept",
            "new/mine": "x",
            "new/theirs": "kept",
            "app.py": "kept",
        },
    )
    assert restore(guardian, workflow)["success"]
    files = {name: state[2] for name, state in picture(root).items() if state[0] == "file"}
    kept = dict.fromkeys(("app.py", "src/theirs.py", "new/theirs"), b"kept")
    assert files == kept | {"src/main.py": b"main", "src/lib/util.py": b"util"}


def test_a_folder_that_did_not_exist_goes_with_what_it_holds(guardian, root):
    before = picture(root)
    run(guardian, "package", workflow_id="job")
    fill(root, {"package/a.py": "1"})
    workflow = run(guardian, "package/a.py", workflow_id="job")
    made = picture(fill(root, {"package/a.py": "2", "package/tests/b.py": "2"}))
    result = restore(guardian, workflow)
    assert (result["success"], picture(root)) == (True, before)
    guardian.restore_workflow(result["undoId"])
    assert picture(root) == made


def test_an_edit_through_a_link_is_taken_back(guardian, root):
    (root / "alias.py").symlink_to("app.py")
    assert guardian.checkpoint("alias.py", None)["success"]
    (root / "alias.py").write_text("two")
    assert guardian.restore_latest("alias.py")["success"]
    assert (root / "app.py").read_text() == "one"


def test_a_workflow_is_bound_to_its_own_version(guardian, root):
    first, second = run(guardian, "app.py"), run(guardian, "app.py")
    assert first["checkpoints"][0]["checkpointId"] != second["checkpoints"][0]["checkpointId"]
    fill(root, {"app.py": "two"})
    assert guardian.checkpoint("app.py", None)["hash"] == hashlib.sha256(b"two").hexdigest()
    restore(guardian, second)
    assert (root / "app.py").read_text() == "one"
    for _ in range(2):  # What a restore saves for its undo is not "the latest".
        guardian.restore_latest(str(root / "app.py"))
        assert (root / "app.py").read_text() == "two"


def test_a_resumed_workflow_leads_back_to_before_it_began(guardian, root, tmp_path):
    before = picture(root)
    assert not run(guardian, "src/main.py", workflow_id="job")["resumed"]
    fill(root, {"src/main.py": "two"})
    again = run(guardian_in(tmp_path), "./src/main.py", "src", "app.py", workflow_id="job")
    assert (again["resumed"], again["decision"]["checkpointCount"]) == (True, 3)
    fill(root, {"src/main.py": "three", "src/lib/util.py": "two", "app.py": "two"})
    assert restore(guardian, again)["success"]
    assert picture(root) == before
    with pytest.raises(GuardianError, match="belongs to"):
        guardian.run_workflow(str(root / "src"), "ls", workflow_id="job")


def test_one_file_comes_back_from_its_folders_checkpoint(guardian, root):
    guardian.checkpoint("src", None)
    shutil.rmtree(root / "src")
    assert guardian.restore_latest("src/lib/util.py")["success"]
    assert list(picture(root / "src")) == ["lib", "lib/util.py"]
    assert "no checkpoint" in guardian.restore_latest("src/other.py")["message"]


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("../home/file", "outside the workspace"),
        ("way-out/file", "outside the workspace"),
        (".git/config", ".git"),
        ("src/.GIT/HEAD", ".git"),
        (".agentops/checkpoints.db", "its own store"),
        (".", "whole workspace"),
        ("big", "larger than 1 MB"),
        ("pipe", "not a file"),
        ("a\0b", "not a path"),
        ("n" * 300, "too long"),
    ],
)
def test_what_cannot_be_saved_blocks_the_workflow(tmp_path, name, cause):
    guardian = guardian_in(tmp_path, AGENTOPS_MAX_CHECKPOINT_SIZE="1")
    root = fill(guardian.workspace, {"big": bytes(MB + 1), "fits": bytes(MB)})
    (root / "way-out").symlink_to(tmp_path / "home")
    os.mkfifo(root / "pipe")
    workflow = run(guardian, name, "fits")
    failed, saved = workflow["checkpoints"]
    assert (workflow["status"], failed["success"], saved["success"]) == ("blocked", False, True)
    assert cause in failed["error"]
    assert [one["success"] for one in restore(guardian, workflow)["restoreResults"]] == [False, True]


def test_a_restore_does_not_follow_a_folder_that_became_a_link(guardian, root, tmp_path):
    workflow = run(guardian, "src/main.py", "app.py")
    shutil.rmtree(root / "src")
    (root / "src").symlink_to(fill(tmp_path / "elsewhere", {"main.py": "theirs"}))
    (root / "app.py").unlink()
    result = restore(guardian, workflow)
    assert [one["success"] for one in result["restoreResults"]] == [False, True]
    assert "src is no longer a folder" in result["restoreResults"][0]["message"]
    assert (tmp_path / "elsewhere/main.py").read_text() == "theirs"


def test_a_folder_that_became_a_link_to_itself_comes_back(guardian, root):
    before, workflow = picture(root), run(guardian, "src")
    shutil.rmtree(root / "src")
    (root / "src").symlink_to("src")
    assert (restore(guardian, workflow)["success"], picture(root)) == (True, before)


def test_a_file_that_grew_past_the_cap_is_still_restored_and_kept(tmp_path):
    guardian = guardian_in(tmp_path, AGENTOPS_MAX_CHECKPOINT_SIZE="0.001")
    root = fill(guardian.workspace, {"log": "small"})
    guardian.checkpoint("log", None)
    fill(root, {"log": bytes(5000)})
    undo = guardian.restore_latest("log")["undoId"]
    assert (root / "log").read_text() == "small"
    guardian.restore_workflow(undo)
    assert (root / "log").read_bytes() == bytes(5000)


@pytest.mark.parametrize("damage", ["DELETE FROM objects", "UPDATE objects SET data = x'00'"])
def test_a_lost_copy_is_reported_and_never_taken_for_an_absent_file(guardian, root, damage):
    workflow = run(guardian, "app.py")
    with closing(sqlite3.connect(root / ".agentops/checkpoints.db")) as database, database:
        database.execute(f"{damage} WHERE data = ?", (b"one",))
    fill(root, {"app.py": "two"})
    (result,) = restore(guardian, workflow)["restoreResults"]
    assert (result["success"], (root / "app.py").read_text()) == (False, "two")
    assert "missing or damaged" in result["message"]
    guardian.checkpoint(str(fill(root, {"copy": "one"}) / "copy"), None)  # The same bytes mend it.
    assert restore(guardian, workflow)["success"]


def test_a_store_that_is_not_a_database_is_named(guardian, root):
    fill(root, {".agentops/checkpoints.db": "rubbish" * 100})
    with pytest.raises(GuardianError, match=r"checkpoints\.db cannot be used"):
        run(guardian, "app.py")


def test_the_store_is_private_and_git_neither_sees_nor_cleans_it(guardian, root):
    git(root, "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    before, repository = picture(fill(root, {"app.py": "work", "notes": "work"})), picture(root / ".git")
    workflow = run(guardian, "app.py", "notes")
    assert picture(root / ".git") == repository
    assert b"agentops" not in git(root, "status", "--porcelain", "-uall")
    assert (root / ".agentops/checkpoints.db").stat().st_mode & 0o077 == 0
    git(root, "reset", "-q", "--hard")
    git(root, "clean", "-qfd")
    assert restore(guardian, workflow)["success"]
    assert picture(root) == before


def test_the_oldest_go_when_the_store_is_full(guardian, root):
    guardian.store = replace(guardian.store, limits=Limits(store_bytes=MB))
    noise = random.Random(0)
    workflows = [
        (fill(root, {"data": noise.randbytes(200_000)}), run(guardian, "data"))[1] for _ in range(12)
    ]
    assert (root / ".agentops/checkpoints.db").stat().st_size <= MB
    assert restore(guardian, workflows[-2])["success"]
    assert "no longer in the store" in restore(guardian, workflows[0])["restoreResults"][0]["message"]
    assert run(guardian, "data", workflow_id=workflows[0]["workflowId"])["status"] == "blocked"


def test_what_has_not_been_used_for_a_month_goes(guardian, root, monkeypatch):
    old = run(guardian, "app.py")
    os.utime(old["statePath"], (0, time.time() - 32 * DAY))
    later = time.time() + 32 * DAY
    monkeypatch.setattr(time, "time", lambda: later)
    new = run(guardian, "src")
    assert [session["id"] for session in guardian.history(10)] == [new["workflowId"]]
    assert [path.stem for path in (root / ".agentops/workflows").iterdir()] == [new["workflowId"]]
    with pytest.raises(GuardianError, match="no workflow"):
        restore(guardian, old)


def add_to_shared_workflow(folder, number):
    return run(guardian_in(folder), f"file{number}", workflow_id="shared")["checkpoints"][-1]["success"]


def test_processes_share_one_workflow(guardian, root, tmp_path):
    before = picture(fill(root, {f"file{number}": str(number) for number in range(12)}))
    children = []
    for number in range(12):
        children.append(get_context("fork").Process(target=add_to_shared_workflow, args=(tmp_path, number)))
        children[-1].start()
    for child in children:
        child.join()
    fill(root, {f"file{number}": "bad" for number in range(12)})
    assert guardian.restore_workflow("shared")["restoredCount"] == 12
    assert picture(root) == before


def random_workspace(guardian, seed):
    chance = random.Random(seed)
    scramble(guardian.workspace, chance, 30)
    # Every name that the damage can use, so that all of it is recorded.
    folders = [
        "",
        *(f"{name}/" for name, state in picture(guardian.workspace).items() if state[0] == "folder"),
    ]
    return chance, picture(guardian.workspace), [folder + name for folder in folders for name in NAMES]


def damage(root, chance):
    scramble(root, chance, 25)
    return picture(root)


@pytest.mark.parametrize("seed", range(25))
def test_any_damage_is_restored_and_the_restore_undone(guardian, seed):
    chance, before, names = random_workspace(guardian, seed)
    session = guardian.prepare_edit("ls", names, None, allow_writes=True, allow_shell=True)["sessionId"]
    damaged = damage(guardian.workspace, chance)
    result = guardian.restore_workflow(session)
    assert (result["success"], picture(guardian.workspace)) == (True, before)
    assert guardian.restore_workflow(result["undoId"])["success"]
    assert picture(guardian.workspace) == damaged


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_at_any_point_loses_nothing(guardian, seed):
    root = guardian.workspace
    chance, before, names = random_workspace(guardian, seed)
    save = partial(guardian.prepare_edit, "", names, "job", allow_writes=True, allow_shell=True)
    guardian.review = lambda *_, **__: None  # Its lines would take most of the kills.
    line = 0
    while killed_at(line := line + chance.randint(1, 600), save):
        assert picture(root) == before
        assert all(len(session["files"]) == len(names) for session in guardian.history(10))
    assert line > 600
    damaged = damage(root, chance)
    line = halfway = 0
    while killed_at(line := line + chance.randint(1, 200), partial(guardian.restore_workflow, "job")):
        now = {name: state for name, state in picture(root).items() if ".guardian-" not in name}
        for name, state in now.items():
            assert state[0] == "folder" or state in (before.get(name), damaged.get(name))
        halfway += now not in (before, damaged)
        if now == before:
            break
    assert halfway
    assert guardian.restore_workflow("job")["success"]
    assert picture(root) == before
    first_undo = guardian.history(1000)[-2]["id"]
    assert guardian.restore_workflow(first_undo)["success"]
    assert picture(root) == damaged
