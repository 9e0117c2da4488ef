"""Snapshots, their changes and diffs, and reverting. The real git is the judge of ignore files and diffs."""

import os
import random
import shutil
import sqlite3
import time
from contextlib import closing
from functools import partial

import pytest

from agw_actors.guardian.errors import GuardianError, NotSaved, TooLarge
from agw_actors.guardian.snapshots import Change, Outside, Snapshots, scanning
from agw_actors.guardian.store import MB, Limits, Store
from tests.workspaces import fill, git, killed_at, picture, scramble


@pytest.fixture
def root(tmp_path):
    return fill(tmp_path / "project", {})


@pytest.fixture
def snapshots(root, tmp_path):
    return Snapshots(root, Store(tmp_path / "store", Limits(file_bytes=MB)))


def turn(snapshots, root, files):
    """The snapshots around an edit. A content of None deletes."""
    before = snapshots.take()
    fill(root, {name: content for name, content in files.items() if content is not None})
    for name in (name for name, content in files.items() if content is None):
        (root / name).unlink()
    return before, snapshots.take()


def test_a_turns_changes_are_listed_shown_and_reverted(snapshots, root):
    original = picture(fill(root, {"edit.py": "a\nb\n", "gone.py": "x\n", "same.py": "same"}))
    before, after = turn(
        snapshots, root, {"edit.py": "a\nc", "gone.py": None, "new/file": b"\0", "same.py": "same"}
    )
    changed = picture(root)
    files = (Change("edit.py", "edited"), Change("gone.py", "deleted"), Change("new/file", "created"))
    assert snapshots.changes(before, after).files == files
    assert snapshots.diffs(before, after, ["edit.py"]) == {
        "edit.py": "diff --git a/edit.py b/edit.py\n--- a/edit.py\n+++ b/edit.py\n"
        "@@ -1,2 +1,2 @@\n a\n-b\n+c\n\\ No newline at end of file\n"
    }
    assert "Binary files /dev/null and b/new/file differ" in snapshots.diffs(before, after)["new/file"]
    assert snapshots.revert(before, after).files == files
    assert picture(root) == original
    snapshots.revert(after, before)
    assert picture(root) == changed


def test_a_revert_stops_at_a_file_changed_since(snapshots, root):
    before, after = turn(snapshots, fill(root, {"a": "1", "b": "1"}), {"a": "2", "b": "2", "new/c": "2"})
    later = picture(fill(root, {"b": "3", "new/theirs": "3"}))
    result = snapshots.revert(before, after)
    assert (result.conflicts, result.files, picture(root)) == (("b",), (), later)
    result = snapshots.revert(before, after, skip=result.conflicts)
    assert ([change.path for change in result.files], result.failures) == (["a", "new/c"], {})
    assert {name: state[2] for name, state in picture(root).items() if state[0] == "file"} == {
        "a": b"1",
        "b": b"3",
        "new/theirs": b"3",
    }


def test_a_revert_stops_where_a_folder_has_become_a_link(snapshots, root, tmp_path):
    before = (fill(root, {"src/a": "1"}), snapshots.take())[1]
    shutil.rmtree(root / "src")
    after = snapshots.take()
    (root / "src").symlink_to(fill(tmp_path / "elsewhere", {}))
    assert snapshots.revert(before, after).conflicts == ("src/a",)
    assert picture(tmp_path / "elsewhere") == {}


def test_uncommitted_work_comes_back_and_git_is_left_alone(snapshots, root):
    git(fill(root, {"app.py": "committed"}), "init", "-q")
    git(root, "add", "-A")
    git(root, "commit", "-qm", "Start")
    work, before = picture(fill(root, {"app.py": "work", "notes/today": "work"})), snapshots.take()
    git(root, "reset", "-q", "--hard")
    git(root, "clean", "-qfdx")
    repository = picture(root / ".git")
    assert snapshots.revert(before, snapshots.take()).outside == ()
    assert (picture(root), picture(root / ".git")) == (work, repository)


def test_ignored_files_that_git_tracks_come_back_unless_agwignore_names_them(snapshots, root):
    tracked = ("local.cfg", "dist/deep/app.js", "node_modules/patched.js", "big/data")
    fill(root, dict.fromkeys(tracked, "old") | {".gitignore": "*.cfg\ndist/\nbig/", ".agwignore": "big/"})
    git(root, "init", "-q")
    snapshots.take()
    git(root, "add", "-f", *tracked)
    before, after = turn(snapshots, root, dict.fromkeys((*tracked, "dist/deep/new.js"), "new"))
    assert [change.path for change in snapshots.revert(before, after).files] == sorted(tracked[:3])
    assert [(root / name).read_text() for name in tracked] == ["old", "old", "old", "new"]
    assert (root / "dist/deep/new.js").exists()


def test_a_file_written_after_the_moment_to_show_is_outside_and_only_that_once(snapshots, root):
    fill(root, {"early": "a", "late": "b"})
    moment = time.time_ns()
    time.sleep(0.02)
    fill(root, {"late": ""})
    before, after = snapshots.take(as_of=moment), snapshots.take()
    assert snapshots.changes(before, after).outside == (Outside("late", "edited", "late"),)
    assert snapshots.changes(*turn(snapshots, root, {"late": "c"})).files == (Change("late", "edited"),)


def test_a_spared_folder_is_in_no_snapshot(root, tmp_path):
    snapshots = Snapshots(fill(root, {"home/ledger": "a"}), Store(tmp_path / "store"), root / "home")
    assert snapshots.changes(*turn(snapshots, root, {"home/ledger": "b"})).files == ()


def test_what_is_outside_is_named_and_left(snapshots, root):
    fill(
        root,
        {".gitignore": ".env\nbuild/\nidle\n", ".env": "1", "idle": "1", "grows": "1", "big": bytes(MB + 1)},
    )
    os.mkfifo(root / "pipe")
    edits = {".env": "22", "build/out": "1", "grows": bytes(MB + 1), "big": None, "lib/.git/HEAD": "x"}
    before, after = turn(snapshots, root, edits)
    result = snapshots.revert(before, after)
    assert result.outside == (
        Outside(".env", "edited", "ignored"),
        Outside("big", "deleted", "too_large"),
        Outside("build/", "created", "ignored"),
        Outside("grows", "edited", "too_large"),
        Outside("lib/.git/", "created", "special"),
    )
    assert (result.files, result.failures, (root / "lib/.git/HEAD").exists()) == ((), {}, True)


def test_a_changed_ignore_file_never_makes_a_revert_delete(snapshots, root):
    original = picture(
        fill(root, {".gitignore": ".env\ndata/\n", ".env": "key", "data/x": "1", "notes": "mine"})
    )
    before, after = turn(snapshots, root, {".gitignore": "notes\n"})
    result = snapshots.revert(before, after)
    assert (result.files, result.outside) == (
        (Change(".gitignore", "edited"),),
        (Outside("data/", "edited", "ignored"),),
    )
    assert picture(root) == original


def held(snapshots, root, names):
    """Which of those files a snapshot holds."""
    return {
        change.path for change in snapshots.changes(*turn(snapshots, root, dict.fromkeys(names, "x"))).files
    }


def test_agwignore_wins_over_gitignore_and_the_defaults(snapshots, root):
    fill(root, {".gitignore": ".env\n", ".agwignore": "!.env\n!.venv/\n*.mp4\n"})
    assert held(snapshots, root, [".env", ".venv/x", "a.mp4", "node_modules/x"]) == {".env", ".venv/x"}


@pytest.mark.parametrize(("above", "expected"), [("*.log\n", {"a.py"}), ("*\n", {"a.py", "a.log"})])
def test_the_repository_around_a_workspace_counts_unless_it_ignores_it(snapshots, root, above, expected):
    fill(root.parent, {".git/HEAD": "", ".gitignore": above})
    assert held(snapshots, root, ["a.py", "a.log"]) == expected


PATTERNS = (
    "*",
    "a",
    "/a",
    "a/",
    "b/*",
    "**/b",
    "a/**",
    "a/**/c.log",
    "*.log",
    "*/",
    "?.py",
    "[ab]",
    "b/a",
    "**",
)
PATTERNS += ("# a", "\\#x", "*.py  ", "/*", "a/**/", "c.*", "[", "", "/", "**/a/*", "[!a].py")


@pytest.mark.parametrize("seed", range(40))
def test_ignore_files_mean_what_they_mean_to_git(snapshots, root, seed):
    chance = random.Random(seed)
    git(root, "init", "-q")
    for name in (".git/info/exclude", ".gitignore", "a/.gitignore", "b/a/.gitignore"):
        lines = [
            chance.choice(("", "!")) + pattern for pattern in chance.sample(PATTERNS, chance.randint(0, 5))
        ]
        fill(root, {name: chance.choice(("", "\ufeff")) + chance.choice(("\n", "\r\n")).join([*lines, ""])})
    folders = ("", "a/", "b/", "a/b/", "b/a/", "a/a/b/", "d/")
    names = {folder + name for folder in folders for name in ("c.log", "a.py", "x.py", "#x")} | {"d/a", "d/b"}
    ours = held(snapshots, root, names)
    assert ours == set(git(root, "ls-files", "-zo", "--exclude-standard").decode().split("\0")) & names


def files_read(snapshots):
    counts = [0]
    snapshots.take(lambda _, total: counts.append(total))
    return counts[-1]


def test_only_changed_files_are_read_again(snapshots, root):
    fill(root, {f"folder{number % 3}/{number}": "1" for number in range(20)})
    time.sleep(0.1)
    assert (files_read(snapshots), files_read(snapshots)) == (20, 0)
    before, status = snapshots.take(), (path := root / "folder0/0").stat()
    path.write_text("2")
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
    assert files_read(snapshots) == 1
    assert snapshots.changes(before, snapshots.take()).files == (Change("folder0/0", "edited"),)


def test_a_write_within_one_tick_of_the_clock_is_seen(snapshots, root, monkeypatch):
    now = (fill(root, {"a": "1"}) / "a").stat().st_ctime_ns
    monkeypatch.setattr(scanning, "stamp_of", lambda _: 1)
    monkeypatch.setattr(time, "time_ns", lambda: now + 1000)
    assert snapshots.changes(*turn(snapshots, root, {"a": "2"})).files == (Change("a", "edited"),)


def test_a_name_that_is_not_text_is_reverted(snapshots, root):
    before, after = turn(snapshots, root, {os.fsdecode(b"caf\xe9"): "x\n"})
    assert '+++ "b/caf\\351"' in snapshots.diffs(before, after)["caf\\xe9"]
    snapshots.revert(before, after)
    assert picture(root) == {}


def test_a_store_inside_the_workspace_is_not_a_part_of_it(root):
    snapshots = Snapshots(root, Store(root / "var/store"))
    assert snapshots.changes(*turn(snapshots, root, {"a": "1"})).files == (Change("a", "created"),)


def test_a_workspace_that_is_too_large_or_missing_is_refused(root, tmp_path):
    fill(root, {"a": bytes(600), "b": bytes(600)})
    for limits in (Limits(save_bytes=1000), Limits(save_files=1)):
        with pytest.raises(TooLarge, match="agwignore"):
            Snapshots(root, Store(tmp_path / "store", limits)).take(lambda *_: pytest.fail("it read files"))
    with pytest.raises(GuardianError, match="cannot be read"):
        Snapshots(root / "missing", Store(tmp_path / "store")).take()


def test_a_damaged_copy_stops_a_revert_before_it_begins(snapshots, root, tmp_path):
    before, after = turn(snapshots, fill(root, {"a": "a1", "b": "b1"}), {"a": "a2", "b": "b2"})
    with closing(sqlite3.connect(tmp_path / "store/checkpoints.db")) as database, database:
        database.execute("DELETE FROM objects WHERE data = ?", (b"b1",))
    with pytest.raises(NotSaved):
        snapshots.revert(before, after)
    assert (root / "a").read_text() == "a2"


def test_pruning_drops_the_oldest_and_keeps_what_the_rest_share(root, tmp_path):
    snapshots = Snapshots(
        fill(root, {"src/constant": "kept"}), Store(tmp_path / "store", Limits(store_bytes=MB))
    )
    noise = random.Random(0)
    taken = [turn(snapshots, root, {"data": noise.randbytes(150_000)})[1] for _ in range(15)]
    assert (tmp_path / "store/checkpoints.db").stat().st_size <= MB
    with pytest.raises(NotSaved, match="no longer kept"):
        snapshots.changes(taken[0], taken[-1])
    snapshots.prune()
    assert snapshots.revert(*turn(snapshots, root, {"src/constant": None, "data": None})).failures == {}
    assert (root / "src/constant").read_text() == "kept"


@pytest.mark.parametrize("seed", range(8))
def test_git_applies_the_diffs(snapshots, root, tmp_path, seed):
    chance = random.Random(seed)
    lines = ("a\n", "b\n", "c\r\n", "\n", "-- d\n", "中\n", "e\x0cf\r", "@@\n")
    names = ("a", "b/c", "with space", "报告.md", "line\nbreak", 'quo"te')
    first, second = (
        {
            name: "".join(chance.choices(lines, k=chance.choice((0, 1, 40))))
            for name in chance.sample(names, 4)
        }
        for _ in range(2)
    )
    before = (fill(root, first), snapshots.take())[1]
    copy = shutil.copytree(root, tmp_path / "copy")
    shutil.rmtree(root)
    (fill(root, second) / next(iter(second))).chmod(0o755)
    (root / "link").symlink_to("a")
    patch = "".join(snapshots.diffs(before, snapshots.take()).values())
    git(copy, "apply", "--whitespace=nowarn", given=patch.encode())
    assert picture(copy) == picture(root)


def test_a_diff_that_would_take_quadratic_time_is_still_right(snapshots, root, tmp_path):
    old, new = ("".join(f"{n}{mark * (n % 2)}\n" for n in range(60_000)) for mark in "ab")
    (patch,) = snapshots.diffs(*turn(snapshots, fill(root, {"a": old}), {"a": new})).values()
    git(fill(tmp_path / "copy", {"a": old}), "apply", given=patch.encode())
    assert (tmp_path / "copy/a").read_text() == new


@pytest.mark.parametrize("seed", range(20))
def test_any_turns_are_reverted_and_redone(snapshots, root, seed):
    chance = random.Random(seed)
    history = []
    for _ in range(4):
        scramble(root, chance, 20)
        history.append((snapshots.take(), picture(root)))
    at = 3
    for to in (2, 1, 2, 1, 0, 3):
        result = snapshots.revert(history[to][0], history[at][0])
        assert (result.conflicts, result.failures, picture(root)) == ((), {}, history[to][1])
        at = to


@pytest.mark.parametrize("seed", range(6))
def test_a_kill_at_any_point_loses_nothing(snapshots, root, seed):
    chance = random.Random(seed)
    history = []
    for _ in range(2):
        scramble(root, chance, 30)
        line = 0
        while killed_at(line := line + chance.randint(1, 200), snapshots.take):
            pass
        history.append((snapshots.take(), picture(root)))
    (before, original), (after, changed) = history
    line = halfway = 0
    while killed_at(line := line + chance.randint(1, 100), partial(snapshots.revert, before, after)):
        now = {name: state for name, state in picture(root).items() if ".guardian-" not in name}
        for name, state in now.items():
            assert state[0] == "folder" or state in (original.get(name), changed.get(name))
        halfway += now not in (original, changed)
    assert (halfway > 0, picture(root)) == (True, original)
    snapshots.revert(after, before)
    assert picture(root) == changed
