import pytest


@pytest.fixture(autouse=True)
def kept_replies(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
    monkeypatch.delenv("CITELENS_API_KEY", raising=False)
    return tmp_path / "cache" / "citelens" / "lab"
