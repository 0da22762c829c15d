import pytest
from hypothesis import settings

import xor_tui.tui  # noqa: F401  It sets Textual up, before any test imports that.

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test gets its own data folder and working folder."""
    monkeypatch.setenv("XOR_TUI_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("XOR_TUI_DEBUG", "1")
    monkeypatch.setenv("LANG", "C.UTF-8")
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.delenv("LC_ALL", raising=False)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "home"
