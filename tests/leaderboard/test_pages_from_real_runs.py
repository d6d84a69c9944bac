"""The report and the rating page, from what `punsuite run` and stock `lmms-eval` really write."""

import argparse
import json
import os
import subprocess
import sys

import pytest

from punsuite.cli import annotate
from punsuite.cli.main import main
from tests.support.browser import browser, page  # noqa: F401
from tests.support.mock_server import MockServer

expect = pytest.importorskip("playwright.sync_api").expect
pytestmark = [pytest.mark.browser, pytest.mark.filterwarnings("ignore:::gradio")]

REPLIES = {
    "ours": "The word MAN is above the word BOARD.\nAnswer: man overboard",
    "stock": "I count three zebras.\nAnswer: zebra crossing",
}


@pytest.fixture(scope="module")
def outputs(tmp_path_factory, own_set):
    folder = tmp_path_factory.mktemp("real")
    with MockServer(lambda call: REPLIES[call.body["model"]]) as server:
        model = ("--model", "vpun_api", "--model_args", f"model=ours,base_url={server.url}")
        task = ("--tasks", "vpun_explain", "--output_path")
        assert main(["run", *model, "--data", str(own_set), *task, str(folder / "ours")]) == 0
        model = ("--model", "openai", "--model_args", f"model=stock,base_url={server.url},api_key=none")
        flags = (*model, "--gen_kwargs", "max_new_tokens=99", "--log_samples", *task, folder / "stock")
        variables = {**os.environ, "PUNSUITE_DATA": str(own_set), "HF_HUB_OFFLINE": "1"}
        done = subprocess.run(
            [sys.executable, "-m", "lmms_eval", *flags], env=variables, capture_output=True, text=True
        )
    assert list((folder / "stock").rglob("*_samples_*")), done.stdout[-2000:] + done.stderr[-2000:]
    return folder


def test_the_report(cli, outputs, page, tmp_path):  # noqa: F811
    assert cli("report", outputs, "--output_path", tmp_path / "report.html")[0] == 0
    rows = json.loads(cli("leaderboard", outputs, "--format", "json")[1])
    assert [(row["model"], row["rank"], row["differing_settings"]) for row in rows] == [
        ("ours", 1, {"max_new_tokens": 384}),
        ("stock", 1, {"max_new_tokens": 99}),
    ]
    page.goto((tmp_path / "report.html").as_uri() + "#cases?model=ours&model=stock&result=models+disagree")
    expect(page.locator(".case-id")).to_have_text(["m00002_p1"], timeout=30_000)
    assert page.locator(".side-by-side .reply > pre").all_inner_texts() == list(REPLIES.values())
    assert page.locator(".case img").evaluate("(image) => image.decode().then(() => image.naturalWidth)") > 0
    assert "stock (max_new_tokens=99)" in page.locator("#leaderboard").inner_text() and not page.errors


@pytest.mark.parametrize("origin", REPLIES)
def test_the_rating_page(outputs, page, tmp_path, origin):  # noqa: F811
    pytest.importorskip("gradio")
    from punsuite.data_builders.annotate.server import serve

    parser = argparse.ArgumentParser()
    annotate.add_arguments(parser)
    arguments = ["rate", str(outputs / origin), "--output_path", str(tmp_path / "ratings.jsonl")]
    app, address = serve(annotate.open_desk(parser.parse_args(arguments))[0])
    try:
        page.goto(address)
        expect(page.get_by_text(REPLIES[origin]).first).to_be_visible(timeout=60_000)
        expect(page.get_by_alt_text("The puzzle")).to_be_visible()
    finally:
        page.close()
        app.close(verbose=False)
