import os

import pytest

from agw_actors.settings.disk import whole_or_not_at_all


def test_the_content_is_synced_before_it_has_its_name_and_the_name_after(tmp_path, monkeypatch):
    target, synced = tmp_path / "file", []
    monkeypatch.setattr(os, "fsync", lambda each: synced.append((os.fstat(each).st_ino, target.exists())))
    with whole_or_not_at_all(target) as file:
        file.write(b"new")
    assert synced == [(target.stat().st_ino, False), (tmp_path.stat().st_ino, True)]
    assert (target.read_bytes(), target.stat().st_mode & 0o777) == (b"new", 0o600)


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    (target := tmp_path / "file").write_bytes(b"old")
    with pytest.raises(TypeError), whole_or_not_at_all(target) as file:
        file.write("not bytes")
    assert (list(tmp_path.iterdir()), target.read_bytes()) == ([target], b"old")
