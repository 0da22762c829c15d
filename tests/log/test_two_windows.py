"""Several labs on one log, while the file is restored, deleted and damaged under them."""

import os
import shutil
import tempfile
from itertools import count
from pathlib import Path
from unittest import mock

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from tests.support.drive import new_lab
from xor_tui.experiments.perform import perform
from xor_tui.log.draft import Draft
from xor_tui.log.format import decode

KEYS = ("ablation/explanation/observations", "ablation/explanation/limitations")
windows, keys = st.integers(0, 2), st.sampled_from(KEYS)


class Window:
    def __init__(self, path):
        self.lab = new_lab(path)
        self.journal = self.lab.journal
        self.drafts = {key: Draft(self.journal, key, self.lab.write) for key in KEYS}
        self.settings = self.lab.now.workspace.settings
        self.typed = set()


class Windows(RuleBasedStateMachine):
    """The model: every word is unique, and stays until a window that shows it takes it out."""

    def __init__(self):
        super().__init__()
        self.no_sync = mock.patch.object(os, "fsync")
        self.no_sync.start()
        self.folder = Path(tempfile.mkdtemp(dir=".")).absolute()
        self.path = self.folder / "log.json"
        self.windows = [Window(self.path) for _ in range(3)]
        self.numbers = count()
        self.words = {key: set() for key in KEYS}
        self.ever_removed = set()
        self.gone = set()
        self.predictions = {}
        self.cleared = {}
        self.backups = []

    @property
    def file(self):
        return max(self.folder.glob("log*.json"), key=lambda path: len(path.name), default=self.path)

    def change(self, who, key, act):
        draft = self.windows[who].drafts[key]
        draft.refresh()
        before = set(draft.text.split())
        act(draft)
        after = set(draft.text.split())
        self.ever_removed |= before - after
        self.words[key] = self.words[key] - (before - after) | (after - before)
        return before - after, after - before

    @rule(who=windows, key=keys, gap=st.sampled_from(" \n"), at_end=st.booleans(), save=st.booleans())
    def type_a_word(self, who, key, gap, at_end, save):
        word = f"<{next(self.numbers)}>"
        self.windows[who].typed.add(word)
        self.change(
            who, key, lambda d: d.edit(f"{d.text}{gap}{word} " if at_end else f" {word}{gap}{d.text}")
        )
        if save:
            self.save(who)

    @rule(who=windows, key=keys)
    def delete_everything(self, who, key):
        removed, _ = self.change(who, key, lambda draft: draft.edit(""))
        self.windows[who].typed |= removed  # a redo may take them out again

    @rule(who=windows, key=keys, act=st.sampled_from([Draft.undo, Draft.undo, Draft.redo]))
    def undo_or_redo(self, who, key, act):
        removed, added = self.change(who, key, act)
        assert removed | added <= self.windows[who].typed

    @rule(who=windows, key=keys)
    def delete_for_good(self, who, key):
        """With no other window writing around it, a deletion holds, whatever is restored later."""
        for each in (0, 1, 2, who):
            self.save(each)
        removed, _ = self.change(who, key, lambda draft: draft.edit(""))
        for each in (who, 0, 1, 2):
            self.save(each)
        for window in self.windows:
            window.drafts[key] = Draft(window.journal, key, window.lab.write)
        self.gone |= removed

    @rule(who=windows, value=st.sampled_from("1234"))
    def set_a_knob(self, who, value):
        self.windows[who].lab.set("s", value)
        self.windows[who].settings["s"] = value

    @rule(who=windows)
    def run(self, who):
        lab, word = self.windows[who].lab, f"<{next(self.numbers)}>"
        lab.write(lab.now.draft_key, word)
        prepared = lab.prepare()
        run = lab.record(prepared, perform(prepared.experiment))
        assert run.settings == self.windows[who].settings
        self.predictions[run.id] = word

    @rule(who=windows)
    def clear_or_bring_back(self, who):
        lab = self.windows[who].lab
        before = lab.now.course.clearings
        if lab.now.course.runs:
            lab.clear()
        elif before:
            lab.undo_clear()
        after = lab.now.course.clearings
        self.cleared |= {key: after.get(key) for key in before.keys() ^ after.keys()}

    @rule(who=windows)
    def save(self, who):
        assert self.windows[who].journal.save()
        assert self.windows[who].journal.status == "saved"

    @rule(who=windows)
    def catch_up(self, who):
        self.windows[who].journal.catch_up()

    @rule(who=windows)
    def reopen(self, who):
        assert self.windows[who].journal.close()
        self.windows[who] = Window(self.path)

    @precondition(lambda self: self.file.exists() and self.file.read_bytes() != b"{broken")
    @rule()
    def back_up(self):
        self.backups.append(self.file.read_bytes())

    @precondition(lambda self: self.backups and self.folder.exists())
    @rule(which=st.integers(0, 9), while_closed=st.booleans())
    def restore(self, which, while_closed):
        if while_closed:
            assert all(window.journal.close() for window in self.windows)
        self.overwrite(self.backups[which % len(self.backups)])
        if while_closed:
            self.windows = [Window(self.path) for _ in self.windows]

    def overwrite(self, content):
        file = self.file
        file.write_bytes(content)
        os.utime(file, ns=(0, next(self.numbers)))  # these steps are quicker than the file system's clock

    @rule()
    def delete_the_log(self):
        self.file.unlink(missing_ok=True)

    @rule(who=windows)
    def delete_the_folder(self, who):
        self.windows[who].journal.catch_up()  # what no open window holds is gone with the folder
        shutil.rmtree(self.folder, ignore_errors=True)
        self.save(who)

    @precondition(lambda self: self.file == self.path and self.path.exists())
    @rule(who=windows)
    def damage(self, who):
        self.overwrite(b"{broken")
        self.save(who)
        assert self.path.read_bytes() == b"{broken"

    @invariant()
    def each_window_keeps_its_settings(self):
        for window in self.windows:
            assert window.lab.now.workspace.settings == window.settings

    @invariant()
    def saved_means_on_disk(self):
        for journal in (window.journal for window in self.windows):
            if journal.status == "saved" and (journal.log.runs or any(journal.log.texts.values())):
                stored = decode(journal.store.path.read_bytes())
                assert stored.runs == journal.log.runs
                assert stored.texts == {key: text for key, text in journal.log.texts.items() if text}

    def teardown(self):
        try:
            assert all(window.journal.close() for window in self.windows)
            lab = new_lab(self.path)
            log = lab.journal.log
            assert {run.id: run.prediction for run in log.runs} == self.predictions
            assert lab.now.course.clearings == {key: ids for key, ids in self.cleared.items() if ids}
            assert not self.gone & set(" ".join(log.texts.values()).split())
            for key in KEYS:
                # A word that one window took out may stay if another was writing around it.
                assert self.words[key] - self.ever_removed <= set(log.texts.get(key, "").split())
        finally:
            self.no_sync.stop()


def test_work_is_found_after_its_recovery_was_damaged_too_and_then_deleted():
    path = Path("log.json").absolute()
    window = Window(path)
    window.lab.write(KEYS[0], "kept")
    for name in ("log.json", "log-recovered.json"):
        assert window.journal.save()
        Path(name).write_bytes(b"{broken")
    assert window.journal.close()
    for damaged in [*Path().glob("log.json*"), *Path().glob("log-recovered.json*")]:
        damaged.unlink()
    assert new_lab(path).journal.text(KEYS[0]) == "kept"


TestWindows = Windows.TestCase
TestWindows.settings = settings(
    max_examples=int(os.environ.get("XOR_TUI_HISTORIES", 60)), stateful_step_count=40
)
