import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent.parent
# Tests share one cache of drawn puns, and leave the user's alone.
os.environ.setdefault("PUNSUITE_CACHE", str(ROOT / ".pytest_cache" / "punsuite"))


def pytest_make_parametrize_id(val, argname):
    """Keep bytes out of test ids: every worker must collect the same ids, and a gzip or zip file holds the time."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(autouse=True)
def no_user_settings(monkeypatch):
    for name in [name for name in os.environ if name.startswith("PUNSUITE_") and name != "PUNSUITE_CACHE"]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PUNSUITE_OFFLINE", "1")


@pytest.fixture(scope="session")
def shared_data():
    """Other people's benchmarks, which cannot be part of the repository."""
    path = ROOT.parent / "shared" / "data"
    if not path.is_dir():
        pytest.skip("needs ../shared/data")
    return path


@pytest.fixture(scope="session")
def cases():
    return ROOT / "tests" / "cases"


@pytest.fixture(scope="session")
def own_set(cases):
    return cases / "own-set" / "puzzles.jsonl"


@pytest.fixture
def cli(capsys):
    """Run `punsuite ARGS` in this process, and return (exit status, stdout, stderr)."""
    from punsuite.cli.main import main

    def call(*args):
        try:
            status = main([str(arg) for arg in args])
        except SystemExit as stop:
            status = stop.code
        return (status, *capsys.readouterr())

    return call
