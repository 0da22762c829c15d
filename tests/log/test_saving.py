import errno
import json
import os
import shutil
import stat
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.support.drive import cli, eventually, new_lab, record
from tests.support.paths import FIXTURES
from xor_tui.cli.logs import close_journal
from xor_tui.errors import Refusal
from xor_tui.log import store
from xor_tui.log.format import MOST_CHARACTERS, decode
from xor_tui.log.merge import merge_text

FIXTURE = FIXTURES / "log-v1.json"


def test_everything_comes_back_and_the_file_is_private(home):
    lab = new_lab()
    record(lab, "first")
    lab.go_to(lab.lesson.steps[2])
    lab.set("threshold", "1/3")
    lab.write(lab.now.draft_key, "half a sent")
    lab.guess("h A", "(0,")
    assert lab.journal.close()
    again = new_lab()
    assert [run.prediction for run in again.now.course.runs] == ["first"]
    assert (again.now.step.id, again.now.workspace.settings["threshold"]) == ("thresholds", "1/3")
    assert (again.journal.text(again.now.draft_key), again.now.guesses) == ("half a sent", {"h A": "(0,"})
    assert json.loads((home / "log.json").read_text())["version"] == 3
    assert {stat.S_IMODE(path.stat().st_mode) for path in home.iterdir()} == {0o600}


def test_two_writers_keep_each_others_runs_and_texts():
    old, new = new_lab(), new_lab()
    for lab, name in ((old, "old"), (new, "new")):
        record(lab, f"{name} run")
        lab.write("ablation/explanation/observations", f"{name} saw this")
        lab.write(f"ablation/explanation/{'limitations' if lab is old else 'next-test'}", name)
    for lab in (old, new, old):
        assert lab.journal.save()
    log = new_lab().journal.log
    assert [run.prediction for run in log.runs] == ["old run", "new run"]
    assert sorted(log.texts.values()) == ["new", "old", "old saw this\nnew saw this"]


def test_an_old_process_does_not_bring_back_cleared_runs_or_old_text():
    old = new_lab()
    record(old)
    old.write("name", "before")
    old.journal.save()
    new = new_lab()
    new.clear()
    new.write("name", "after")
    new.journal.close()
    record(old, s="2")
    old.journal.close()
    lab = new_lab()
    assert ([run.settings["s"] for run in lab.now.course.runs], lab.journal.text("name")) == (["2"], "after")
    lab.undo_clear()
    assert len(lab.now.course.runs) == 2


@given(*[st.text("ab \n", max_size=12)] * 3)
def test_when_both_edit_a_field_no_line_is_lost(base, mine, theirs):
    merged = merge_text(base, mine, theirs)
    for edited in {mine, theirs} - {base}:
        assert all(line in merged for line in edited.split("\n"))


@pytest.mark.parametrize(
    "damage",
    [lambda text: text[:-40], lambda text: "", lambda text: text.replace('"version": 3', '"version": 4')],
)
def test_an_unreadable_log_is_kept_and_its_last_good_copy_offered(home, damage):
    lab = new_lab()
    record(lab, "precious")
    lab.journal.close()
    path = home / "log.json"
    path.write_text(broken := damage(path.read_text()))
    assert "last good copy (1 run)" in cli("report", status=2).stderr
    cli("run", "--predict", "x", status=2)
    cli("--plain", lines="n\n", status=2)
    cli("--plain", lines="y\npredict more\nrun\n")
    assert path.read_text() == broken
    assert all(word in cli("report").stdout for word in ("precious", "more"))


def test_damage_during_a_session_is_not_overwritten_either(home):
    lab = new_lab()
    record(lab)
    lab.journal.save()
    (home / "log.json").write_text("{broken")
    record(lab)
    assert lab.journal.save()
    assert "damaged" in lab.journal.take_notice()
    assert (home / "log.json").read_text() == "{broken"
    assert len(new_lab().now.course.runs) == 2


def test_a_failed_save_is_reported_and_retried(monkeypatch):
    def full(*_, **__):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("xor_tui.log.journal.RETRY_SECONDS", 0.05)
    lab = new_lab()
    lab.journal.save_in_background()
    with monkeypatch.context() as disk:
        disk.setattr(store, "replace_file", full)
        record(lab)
        eventually(lambda: lab.journal.problem == "No space left on device")
    eventually(lambda: lab.journal.is_saved and not lab.journal.problem)
    assert len(new_lab().now.course.runs) == 1


def test_with_nowhere_to_save_the_work_still_comes_out(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    (tmp_path / "file").touch()
    done = cli("--plain", "--log", "file/log.json", lines="predict kept words\nrun\nreport\nMe\n\n", status=1)
    assert "Not saved" in done.stdout
    assert "kept words" in Path("xor-tui-report.md").read_text()
    assert "kept words" in next(tmp_path.glob("xor-tui-*/log.json")).read_text()


def test_at_a_limit_the_lab_says_so_and_drops_nothing(monkeypatch):
    monkeypatch.setattr("xor_tui.log.journal.MOST_RUNS", 1)
    lab = new_lab()
    record(lab, "x" * MOST_CHARACTERS)
    with pytest.raises(Refusal, match="limit of 1 runs"):
        record(lab, "still here")
    with pytest.raises(Refusal, match="50,000 characters"):
        lab.write(lab.now.draft_key, "y" * (MOST_CHARACTERS + 1))
    assert (len(lab.now.course.runs), lab.journal.text(lab.now.draft_key)) == (1, "still here")


@pytest.mark.parametrize(
    ("base", "mine", "theirs", "merged"),
    [
        ("", "yes", "my eyes hurt", "my eyes hurt\nyes"),
        ("One.\n\nTwo", "One.\n\nTwo A", "One.\n\nTwo B", "One.\n\nTwo B\nTwo A"),
        ("a", "ab", "abc", "abc"),
        ("a", "", "ab", "ab"),
        ("a", "a", "", ""),
    ],
)
def test_a_merge_keeps_both_texts_in_their_place(base, mine, theirs, merged):
    assert merge_text(base, mine, theirs) == merged


def test_a_deleted_log_comes_back_from_its_last_good_copy(home):
    cli("run", "--predict", "before")
    (home / "log.json").unlink()
    for arguments in ([], ["--log", home / "log.json"]):
        done = cli("report", *arguments)
        assert "before" in done.stdout
        assert "log.json was missing" in done.stderr
    assert "log.json was missing" in cli("run", "--predict", "after").stderr
    assert [run.prediction for run in decode((home / "log.json").read_bytes()).runs] == ["before", "after"]


def test_a_run_that_lost_its_outcome_is_damage_and_no_crash():
    log = json.loads(FIXTURE.read_text("utf-8"))
    del log["runs"][0]["outcome"]
    with pytest.raises(Refusal, match="does not hold together"):
        decode(json.dumps(log).encode())


def written(lab, text, key="name"):
    lab.write(key, text)
    assert lab.journal.save()


@pytest.mark.parametrize("is_open", [True, False])
def test_an_older_copy_put_back_erases_nothing_and_brings_back_nothing(home, is_open):
    lab, path = new_lab(), home / "log.json"
    written(lab, "early")
    written(lab, "regretted", "other")
    old = path.read_bytes()
    record(lab)
    written(lab, "", "other")
    written(lab, "corrected\nand later")
    path.write_bytes(old)
    assert lab.journal.status == "saving"
    lab = lab if is_open else new_lab()
    assert lab.journal.close()
    assert "put back" in lab.journal.take_notice()
    for file in (path, home / "log.json.bak"):
        log = decode(file.read_bytes())
        assert (log.texts, len(log.runs)) == ({"name": "corrected\nand later"}, 1)


def test_copies_that_went_separate_ways_are_joined_entry_by_entry(home, tmp_path):
    here = new_lab()
    for key in ("both", "edited here", "deleted there"):
        written(here, "old", key)
    there = new_lab(shutil.copy(home / "log.json", tmp_path / "laptop.json"))
    written(here, "here", "both")
    written(here, "new", "edited here")
    written(there, "there", "both")
    written(there, "", "deleted there")
    shutil.copy(tmp_path / "laptop.json", home / "log.json")
    assert here.journal.close()
    texts = decode((home / "log.json").read_bytes()).texts
    assert (sorted(texts.pop("both").split()), texts) == (["here", "there"], {"edited here": "new"})


def test_another_log_put_in_its_place_is_not_mixed_with_the_last_good_copy(home):
    cli("run", "--predict", "first log")
    cli("run", "--predict", "second log", "--log", "other.json")
    shutil.copy("other.json", home / "log.json")
    cli("run", "--predict", "more")
    assert "first log" not in cli("report").stdout
    assert "first log" in cli("report", "--log", home / "log.json.deleted").stdout


def test_a_log_that_can_be_read_again_is_joined_to_its_recovery(home):
    lab, path = new_lab(), home / "log.json"
    record(lab, "only in the original")
    lab.journal.close()
    whole = path.read_bytes()
    path.write_bytes(whole[:50])
    (home / "log.json.bak").unlink()
    cli("--plain", lines="y\npredict only in the recovery\nrun\n")
    path.write_bytes(whole)
    assert cli("report").stdout.count("> only in the") == 2


def test_a_deleted_folder_is_written_again_even_by_an_idle_window(home, monkeypatch):
    monkeypatch.setattr("xor_tui.log.journal.WATCH_SECONDS", 0.02)
    lab = new_lab()
    written(lab, "kept")
    assert lab.journal.status == "saved"
    shutil.rmtree(home)
    assert lab.journal.status == "saving"
    lab.journal.save_in_background()
    eventually(lambda: lab.journal.status == "saved")
    assert lab.journal.close()
    assert new_lab().journal.text("name") == "kept"


@pytest.mark.parametrize("after_screen", [True, False])
def test_damage_is_told_at_exit(home, capsys, after_screen):
    lab = new_lab()
    written(lab, "mid")
    (home / "log.json").write_text("{broken")
    if after_screen:
        written(lab, "mid-typing")
        assert lab.journal.take_notice()  # shown until the next letter
    assert close_journal(lab.journal, after_screen=after_screen) == 0
    assert "your work goes on in log-recovered.json" in capsys.readouterr().err


def test_a_run_uses_the_settings_that_its_window_shows():
    first, second = new_lab(), new_lab()
    assert second.now.workspace.settings["activation"] == "relu"
    first.set("activation", "identity")
    first.journal.save()
    second.journal.catch_up()
    assert record(second).settings["activation"] == "relu"
    second.journal.close()
    assert new_lab().now.workspace.settings["activation"] == "identity"


@pytest.mark.parametrize("code", [errno.ENOLCK, errno.ENOSYS])
def test_a_file_system_without_locks_still_saves(home, monkeypatch, code):
    def flock(*_):
        raise OSError(code, os.strerror(code))

    monkeypatch.setattr(pytest.importorskip("fcntl"), "flock", flock)
    monkeypatch.setattr(store, "LOCK_SECONDS", 0.05)
    home.mkdir()
    (home / "log.json.busy").touch()  # left by a process that was killed
    labs = new_lab(), new_lab()
    for lab in labs:
        record(lab)
        assert lab.journal.close(), lab.journal.problem
    assert len(new_lab().now.course.runs) == 2


def test_replacing_a_report_touches_nothing_else():
    for name in ("r.md", "r.md.tmp"):
        Path(name).write_text("old")
    Path("r.md").chmod(0o644)
    cli("report", "-o", "r.md", "--force")
    assert sorted(path.name for path in Path().iterdir()) == ["r.md", "r.md.tmp"]
    assert (Path("r.md.tmp").read_text(), stat.S_IMODE(Path("r.md").stat().st_mode)) == ("old", 0o644)
    assert Path("r.md").read_text().startswith("# ")


def test_the_file_and_then_its_folder_are_synced(home, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda descriptor: synced.append(os.fstat(descriptor).st_ino))
    written(new_lab(), "x")
    assert synced == [(home / "log.json").stat().st_ino, home.stat().st_ino]
