"""The built wheel, installed outside the checkout."""

import configparser
import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from punsuite import __version__
from tests.conftest import ROOT
from tests.support.mock_server import MockServer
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


def test_we_ask_for_no_newer_version_than_lmms_eval_does():
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    ours = [Requirement(line) for line in setup["options"]["install_requires"].split("\n") if line]
    with_a_floor = {need.name for need in ours if any(not limit.operator.startswith("<") for limit in need.specifier)}
    # Nothing else uses the renderer.
    assert with_a_floor == {"lmms-eval", "resvg-py"}


OLD_SETUP = ("lmms-eval", "transformers==4.45.2", "datasets==3.6.0")
IN_OLD_SETUP = """
import sys, transformers
from PIL import Image
from tests.support.tiny_models import save_tiny_llava
from punsuite.chat import Generation, Request
from punsuite.cli.main import main
from punsuite.harness.backends.hf import HfModel

folder = save_tiny_llava("tiny")
processor = transformers.AutoProcessor.from_pretrained(folder)
model = transformers.AutoModelForVision2Seq.from_pretrained(folder)
requests, expected = [], []
for colour, text in [("red", "What?"), ("blue", "And what is this?")]:
    image = Image.new("RGB", (40, 30), colour)
    messages = [{"role": "user", "content": [{"type": "image", "url": image}, {"type": "text", "text": text}]}]
    prompt = processor.apply_chat_template(messages, add_generation_prompt=True)
    inputs = processor(text=prompt, images=image, return_tensors="pt")
    tokens = model.generate(**inputs, max_new_tokens=8)[0, inputs.input_ids.shape[1] :]
    expected.append(processor.decode(tokens, skip_special_tokens=True).strip())
    requests.append(Request(messages, Generation(8)))
assert [reply.text for reply in HfModel(folder).answer(requests, None)] == expected and len(set(expected)) == 2
sys.exit(main("run --model_args pretrained=tiny --tasks vpun_answer --limit 1 --output_path local".split()))
"""


@pytest.fixture
def old_python(tmp_path):
    """An environment with transformers 4. For all else it sees this one's packages, so torch is not fetched again."""
    borrowed, home = tmp_path / "borrowed", tmp_path / "old"
    borrowed.mkdir()
    for entry in Path(sysconfig.get_path("purelib")).iterdir():
        if "punsuite" not in entry.name and entry.name != "tests":
            (borrowed / entry.name).symlink_to(entry)
    (borrowed / "tests").symlink_to(ROOT / "tests")
    venv.create(home, symlinks=True)
    (next(home.glob("lib/*/site-packages")) / "borrowed.pth").write_text(str(borrowed))
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}

    def call(*args):
        command = [home / "bin" / "python", *args]
        done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-4000:]
        return done.stdout + done.stderr

    call("-m", "pip", "install", "--no-compile", *OLD_SETUP)
    return call


@pytest.mark.model
@pytest.mark.skipif(sys.platform == "win32" or sys.version_info >= (3, 14), reason="needs links, and old wheels")
def test_we_fit_into_a_setup_with_transformers_4(old_python, wheel, tmp_path):
    def installed():
        return {line for line in old_python("-m", "pip", "list", "--format=freeze").split() if "==" in line}

    before = installed()
    old_python("-m", "pip", "install", wheel)
    assert "transformers==4.45.2" in before
    assert before ^ installed() == {f"punsuite=={__version__}"}

    with MockServer(lambda call: "The word MAN sits higher than BOARD.\nAnswer: man overboard") as server:
        model = ("--model", "openai", "--model_args", f"model_version=mock,base_url={server.url},api_key=none")
        log = old_python("-m", "lmms_eval", *model, "--tasks", "vpun_multihop", "--limit", "2", "--output_path", "out")
    written = list((tmp_path / "out").rglob("*results.json"))
    assert written, log
    figures = json.loads(written[0].read_text())["results"]["vpun_multihop"]
    assert figures["coverage,none"] == 1 and "hop_score,none" in figures

    old_python("-c", IN_OLD_SETUP)
    summary = json.loads(next((tmp_path / "local").rglob("summary.json")).read_text())
    assert (summary["coverage"], summary["run"]["versions"]["transformers"]) == (1, "4.45.2")
