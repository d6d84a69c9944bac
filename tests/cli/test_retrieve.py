import json

import pytest

from punsuite.errors import InputError
from punsuite.images import load_image
from punsuite.metrics.encoder import DualEncoder
from punsuite.run_folder import read_samples, read_summary
from punsuite.tasks.options import Options
from punsuite.tasks.retrieval import Retrieval
from tests.support.benchmark_sources import make_source
from tests.support.scoring import tiny_bert


def save_encoder(family, folder, seed=0):
    """A randomly initialised CLIP or SigLIP that reads letter by letter."""
    import tokenizers
    import torch
    import transformers as hf

    vocabulary = {token: index for index, token in enumerate(["<pad>", "<unk>", *"abcdefghijklmnopqrstuvwxyz ", "<e>"])}
    letters = tokenizers.Tokenizer(tokenizers.models.BPE(vocabulary, [], unk_token="<unk>"))
    end = vocabulary["<e>"]
    letters.post_processor = tokenizers.processors.TemplateProcessing("$A <e>", special_tokens=[("<e>", end)])
    tokenizer = hf.PreTrainedTokenizerFast(tokenizer_object=letters, pad_token="<pad>", eos_token="<e>")
    square = {"height": 16, "width": 16}
    pictures = getattr(hf, f"{family}ImageProcessor")(size=square, crop_size=square)
    getattr(hf, f"{family}Processor")(image_processor=pictures, tokenizer=tokenizer).save_pretrained(folder)
    tower = {"hidden_size": 16, "intermediate_size": 16, "num_hidden_layers": 1, "num_attention_heads": 2}
    text = {**tower, "vocab_size": len(vocabulary), "max_position_embeddings": 32}
    config = getattr(hf, f"{family}Config")(
        text_config={**text, "pad_token_id": 0, "bos_token_id": None, "eos_token_id": end},
        vision_config={**tower, "image_size": 16, "patch_size": 8},
    )
    torch.manual_seed(seed)
    getattr(hf, f"{family}Model")(config).save_pretrained(folder)
    return str(folder)


@pytest.fixture(scope="module")
def encoders(tmp_path_factory):
    return {family: save_encoder(family, tmp_path_factory.mktemp(family)) for family in ("CLIP", "Siglip")}


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def data(tmp_path):
    return f"puzzled:{make_source('puzzled', tmp_path)}"


@pytest.mark.parametrize("family", ["CLIP", "Siglip"])
def test_similarities_are_the_models_own_at_any_batch_size(encoders, data, family):
    import torch
    import transformers

    retrieval, folder = Retrieval(Options(data=data)), encoders[family]
    processor = transformers.AutoProcessor.from_pretrained(folder)
    pixels = processor(images=list(map(load_image, retrieval.images)), return_tensors="pt").pixel_values
    ids = processor.tokenizer(retrieval.texts, padding="max_length", max_length=32, return_tensors="pt").input_ids
    output = transformers.AutoModel.from_pretrained(folder)(input_ids=ids, pixel_values=pixels)
    for size in (1, 4):
        ours = DualEncoder(folder, batch_size=size).similarities(retrieval.images, retrieval.texts)
        assert torch.allclose(torch.tensor(ours), output.image_embeds @ output.text_embeds.T, atol=1e-5)


def test_embeddings_are_kept_but_never_stale(data, tmp_path, cache, monkeypatch):
    retrieval, folder = Retrieval(Options(data=data)), save_encoder("CLIP", tmp_path / "model")

    def similarities():
        return DualEncoder(folder).similarities(retrieval.images, retrieval.texts)

    first = similarities()
    with monkeypatch.context() as patch:
        patch.setattr(DualEncoder, "_features", lambda *args: pytest.fail("embedded again"))
        assert similarities() == first
    for file in cache.rglob("*.safetensors"):
        file.write_bytes(file.read_bytes()[:-9])
    assert similarities() == first
    retrieval.images[0].write_bytes(retrieval.images[1].read_bytes())
    assert similarities()[0] == pytest.approx(first[1], abs=1e-6)
    save_encoder("CLIP", folder, seed=1)
    assert similarities()[1] != pytest.approx(first[1], abs=1e-3)


def test_several_models_make_one_table_and_ranked_runs(encoders, data, tmp_path, cli):
    runs = tmp_path / "runs"
    status, out, _ = cli("retrieve", "--model", *encoders.values(), "--data", data, "--output_path", runs)
    assert status == 0 and "6 pictures, 5 answers" in out and out.count("recall_at_10") == 1
    rows = json.loads(cli("leaderboard", runs, "--format", "json")[1])
    assert {row["model"] for row in rows} == set(encoders.values())
    assert all(row["rank"] and row["task"] == "vpun_retrieval" for row in rows)


def test_a_model_that_is_no_dual_encoder_costs_only_its_own_row(encoders, data, tmp_path, cli):
    bert = tiny_bert(tmp_path / "bert", "BertModel")
    flags = ("--data", data, "--output_path", tmp_path / "runs")
    status, _, err = cli("retrieve", "--model", bert, *flags)
    assert status == 2 and "does not embed both" in err
    assert cli("retrieve", "--model", f"{bert},{encoders['CLIP']}", *flags)[0] == 1
    assert len(list((tmp_path / "runs").rglob("summary.json"))) == 1


def test_a_perfect_model_scores_1_despite_repeated_answers(data):
    retrieval = Retrieval(Options(data=data))
    rows = [[float(text == item.puzzle.answer.lower()) for text in retrieval.texts] for item in retrieval.items]
    metrics = retrieval.summarise(retrieval.score(rows), "oracle").metrics
    assert {figure["value"] for figure in metrics.values()} == {1}
    assert retrieval.chance()["recall_at_1"] == pytest.approx(1 / 5)


def test_a_part_of_the_pictures_still_faces_all_answers(data, tmp_path):
    (tmp_path / "puzzled" / "dataset" / "image" / "3.png").unlink()
    with pytest.raises(InputError, match="(?s)3.png.*--subset with_images"):
        Retrieval(Options(data=data))
    part = Retrieval(Options(data=data, subset="with_images", limit=2))
    assert (len(part.images), len(part.texts)) == (2, 5)


def test_the_embedded_text_is_in_the_signature(data):
    runs = [Retrieval(Options(data=data), text) for text in ("{answer}", "a rebus for {answer}")]
    assert runs[1].texts[0] == "a rebus for carpet"
    assert len({run.summarise(run.score([[0] * 5] * 6), "model").signature for run in runs}) == 2


@pytest.mark.model
def test_siglip_reads_a_users_puzzles(own_set, tmp_path, cli):
    model = "google/siglip-base-patch16-224"
    assert cli("retrieve", "--model", model, "--data", own_set, "--output_path", tmp_path)[0] == 0
    (summary,) = tmp_path.rglob("summary.json")
    assert read_summary(summary.parent).metrics["recall_at_1"]["value"] >= 2 / 3
    assert all(sample.answer for sample in read_samples(summary.parent))
