from pathlib import Path

import pytest

import punsuite.metrics


@pytest.fixture(scope="session")
def evaluate_module(tmp_path_factory):
    """Load one of our modules through `evaluate`, which can import from only one cache folder in a process."""
    import evaluate

    cache, ours = tmp_path_factory.mktemp("evaluate"), Path(punsuite.metrics.__file__).parent / "evaluate_modules"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(evaluate.config, "HF_MODULES_CACHE", cache)
        yield lambda name: evaluate.load(str(ours / name), keep_in_memory=True, cache_dir=cache)
