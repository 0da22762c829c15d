import compileall
import gc
import os

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import xor_tui.tui  # It sets Textual up, before any test imports that.

os.environ["PYTHONWARNINGS"] = "error"  # in the processes that tests start, too
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # as the lab has it
settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


def pytest_sessionstart():
    """Where Python is told to write no bytecode, each process would otherwise compile the lab anew."""
    compileall.compile_dir(xor_tui.__path__[0], quiet=2)


@pytest.fixture(autouse=True, scope="session")
def frozen_heap():
    """The lab freezes the heap, and Hypothesis then cannot see who holds its generators. So it goes first."""
    given(st.none())(lambda _: None)()
    gc.freeze()


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets its own data folder and working folder."""
    monkeypatch.setenv("XOR_TUI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XOR_TUI_DEBUG", "1")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.chdir(tmp_path)
    for pause in ("READING_SECONDS", "GLANCE_SECONDS", "REPEAT_SECONDS"):  # a test reads at once
        monkeypatch.setattr(f"xor_tui.tui.pace.{pause}", 0)
    return tmp_path / "home"
