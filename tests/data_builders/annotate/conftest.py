import argparse
import json
import shutil

import pytest

from punsuite.cli import annotate


@pytest.fixture
def open_desk():
    """The desk that `punsuite annotate ARGS` would serve."""

    def call(*args):
        parser = argparse.ArgumentParser()
        annotate.add_arguments(parser)
        return annotate.open_desk(parser.parse_args([str(arg) for arg in args]))[0]

    return call


@pytest.fixture
def images(cases, tmp_path):
    return shutil.copytree(cases / "own-set" / "images", tmp_path / "my images")


@pytest.fixture
def runs(cli, own_set, tmp_path):
    """Two models' replies to one puzzle. The second reply is markup."""
    hostile = "<script>window.ran = 1</script><img src=x onerror='window.ran = 1'> ${window.ran = 1} {{x}} **bold**"
    for model, text in (("model-one", "MAN is above BOARD.\nAnswer: man overboard"), ("model-two", hostile)):
        replies = tmp_path / f"{model}.jsonl"
        replies.write_text(json.dumps({"id": "m00002_p1", "response": text}))
        cli("score", replies, "--task", "vpun_explain", "--data", own_set, "--output_path", tmp_path / "runs")
    return tmp_path / "runs"
