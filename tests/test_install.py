"""The built wheel, installed outside the checkout."""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.conftest import ROOT
from tests.support.tiny_models import save_tiny_llava

MAPPED = ("tasks", "metrics", "data_builders", "leaderboard")


@pytest.fixture(scope="module")
def tracked():
    listing = subprocess.run(["git", "ls-files"], cwd=ROOT, capture_output=True, text=True)
    if listing.returncode:
        pytest.skip("needs a git checkout")
    return listing.stdout.splitlines()


@pytest.fixture(scope="module")
def wheel(tracked, tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    for name in tracked:
        (folder / "source" / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, folder / "source" / name, follow_symlinks=False)
    build = [sys.executable, "-m", "build", "--wheel", "--no-isolation", "--outdir", folder, folder / "source"]
    subprocess.run(build, check=True, capture_output=True, cwd=folder)
    return next(folder.glob("*.whl"))


def test_the_wheel_holds_every_source_file_under_one_import_name(wheel, tracked):
    own = {name for name in tracked if name.startswith("punsuite/") and not (ROOT / name).is_symlink()}
    mapped = {name for name in tracked if name.split("/")[0] in MAPPED and not name.startswith("leaderboard/results/")}
    shipped = {name for name in zipfile.ZipFile(wheel).namelist() if ".dist-info/" not in name}
    assert shipped == own | {f"punsuite/{name}" for name in mapped}


def test_stock_lmms_eval_runs_llava_on_our_task_from_any_folder(wheel, tmp_path):
    site = tmp_path / "site"
    install = [sys.executable, "-m", "pip", "install", "--no-deps", "--no-index", "--target", site, wheel]
    subprocess.run(install, check=True, capture_output=True)
    environment = {**os.environ, "PYTHONPATH": str(site), "PUNSUITE_CACHE": str(tmp_path / "cache")}

    def call(program, *args):
        command = [Path(sys.executable).with_name(program), *args]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, check=True)
        return done.stdout + done.stderr

    assert call("punsuite", "tasks", "--path").startswith(str(site.resolve()))
    flags = ("--model_args", f"pretrained={save_tiny_llava(tmp_path / 'tiny')}", "--limit", "2", "--output_path", "out")
    log = call("lmms-eval", "--tasks", "vpun_multihop", "--model", "llava", "--log_samples", *flags)
    # lmms-eval exits 0 after a failure too.
    written = list((tmp_path / "out").rglob("*results.json"))
    assert written, log
    figures = json.loads(written[0].read_text())["results"]["vpun_multihop"]
    assert figures["coverage,none"] == 1 and {"accuracy,none", "hop_score,none", "rougeL,none"} <= set(figures)
    assert "vpun_hf" in log and "vpun_multihop" in call("punsuite", "leaderboard", "out")
