"""The Chinese, Spanish and French sets, and the English one beside them."""

import json
import re
from dataclasses import asdict

import pytest

from punsuite.data_builders.builtin import builtin_set
from punsuite.data_builders.builtin.specs import CANARY, HERE, OTHER_LANGUAGES
from punsuite.data_builders.scenes.labels import label_puns
from punsuite.data_builders.scenes.language import parse_puns
from punsuite.data_builders.scenes.phrasebook import phrasebook
from punsuite.data_builders.scenes.vocabulary import Vocabulary
from punsuite.data_builders.sources import open_set
from punsuite.data_builders.validate import validate
from punsuite.files.puzzles import load_puzzles
from punsuite.languages.guessing import guess_language
from punsuite.run_folder import read_summary
from punsuite.storage import digest
from tests.conftest import ROOT
from tests.support.mock_server import MockServer

each_language = pytest.mark.parametrize("language", OTHER_LANGUAGES)


def puns_in(language):
    return [variants[0] for variants in open_set(f"builtin_{language}", images=False).by_subject().values()]


def test_the_english_labels_and_pixels_are_the_released_ones():
    english = builtin_set(images=False)
    records = [{**asdict(puzzle), "image": None} for puzzle in (*english.puzzles, *english.examples)]
    assert digest(records, 16) == "ce7546fb2ceb770a"


@each_language
def test_a_set_is_drawn_as_committed_and_has_no_fault(language):
    puzzles, faults = validate(f"builtin_{language}")
    assert faults == [] and len(puzzles.by_subject()) >= 60
    listed = re.findall(rf"^{language}/(\w+)", (HERE / f"checksums-{language}.txt").read_text(), re.MULTILINE)
    assert listed == list(puzzles.by_subject())


@each_language
def test_labels_are_in_the_puns_language(language):
    for pun in puns_in(language):
        assert pun.language == language and len(pun.options) == 4
        assert guess_language(" ".join([pun.prompt, *pun.references])) == language, pun.id
        texts = [pun.caption, *pun.references, *(hop.question for hop in pun.hops)]
        assert not re.search(r"\b(the|is|of|which|de el|de le|à le)\b|[{}*…]", " ".join(texts)), pun.id


@each_language
def test_hops_form_a_chain_whose_hints_keep_the_answer_back(language):
    for pun in puns_in(language):
        *steps, last = pun.hops
        assert len(steps) >= 2 and last.hop_type == "multihop" and last.accepted == pun.accepted
        assert {need for hop in pun.hops for need in hop.depends_on} == {hop.hop_id for hop in steps}
        assert len({hop.question for hop in pun.hops}) == len(pun.hops), pun.id
        assert not any(pun.answer in hop.extra.get("hint", hop.reasoning) for hop in steps), pun.id


@pytest.mark.parametrize(
    ("language", "line", "sentence"),
    [
        ("zh", "焦虑 | ~ green(banana)", "“蕉绿”谐音“焦虑”。"),
        ("zh", "锦上添花 | = over(flower, 锦)", "花的图案位于“锦”字的上方。"),
        ("es", "miel sobre hojuelas | over(honey, HOJUELAS)", "El dibujo de miel está encima del texto HOJUELAS."),
        ("fr", "santé | ~ no(tea)", "Le dessin de thé porte une croix rouge."),
        ("fr", "demain | ~ times(2, hand)", "Il y a un dessin d'une main."),
    ],
)
def test_sentences_follow_each_languages_grammar(language, line, sentence):
    [pun] = label_puns(parse_puns(line, language=language), Vocabulary(language=language))
    assert sentence in [hop.reasoning for hop in pun.hops]


def test_parts_that_build_a_character_are_a_device_and_a_lone_character_is_no_loose_letter():
    [pun] = label_puns(parse_puns("明天 | (sun + moon)=明 + 天", language="zh"), Vocabulary(language="zh"))
    assert pun.extra["devices"] == ["character"]


@each_language
def test_the_data_card_counts_the_puns(language):
    card = (ROOT / "docs" / "data-card.md").read_text()
    assert re.search(rf"`builtin_{language}` \|.*\| {len(puns_in(language))} \|", card)


@each_language
def test_a_phrasebook_has_only_sentences_that_are_used(language):
    assert phrasebook(language).sentences.keys() <= phrasebook().sentences.keys()


def test_a_model_is_asked_and_scored_in_the_language(cli, tmp_path):
    with MockServer(lambda call: "答案：壓力山大" if "只回答" in call.text else "") as server:
        model = ("--model", "vpun_api", "--model_args", f"model=mock,base_url={server.url}")
        flags = ("--data", "builtin_zh", "--tasks", "vpun_answer", "--limit", "2", "--output_path", tmp_path)
        assert cli("run", *model, *flags)[0] == 0
    assert read_summary(tmp_path / "mock" / "vpun_answer").metrics["accuracy"]["value"] == 0.5


def test_an_export_keeps_the_language_the_licence_and_the_canary(cli, tmp_path):
    import pyarrow.parquet as pq

    assert cli("data", "export", "builtin_zh", "--output_path", tmp_path)[0] == 0
    exported = load_puzzles(str(tmp_path / "puzzles.jsonl"))
    assert [(x.id, x.hops) for x in exported.puzzles] == [(x.id, x.hops) for x in open_set("builtin_zh").puzzles]
    assert set(pq.read_table(tmp_path / "dataset" / "test.parquet")["language"].to_pylist()) == {"zh"}
    assert "OPEN FONT LICENSE" in (tmp_path / "licences" / "LICENSE-noto-cjk.txt").read_text()
    assert (tmp_path / "canary.txt").read_text() == CANARY.read_text()


def test_the_canary_is_in_every_list_of_puns_and_in_the_data_card():
    for path in (*HERE.glob("puns*.txt"), ROOT / "docs" / "data-card.md"):
        assert CANARY.read_text() in path.read_text(), path


def test_a_users_puns_are_labelled_in_their_language(cli, tmp_path):
    (tmp_path / "puns.txt").write_text("girasol | GIRA + sun\nvoy a casa | = foot + house\n")
    assert cli("data", "build", tmp_path / "puns.txt", "--language", "es", "--output_path", tmp_path / "set")[0] == 0
    first, *_, last = map(json.loads, (tmp_path / "set" / "puzzles.jsonl").read_text().splitlines())
    assert first["language"] == "es" and "Hay un dibujo de un sol." in first["multihop_reasoning"][0]
    assert load_puzzles(str(tmp_path / "set")).puzzles[-1].accepted == ("voy a casa",) and last["prompt"][0] == "¿"


@pytest.mark.parametrize(
    ("line", "language", "problem"),
    [
        ("cebra | = zebra + sun", "es", r"line 1.*'zebra' has no wording.*`icons` in .*es\.yaml"),
        ("soleil | = blur(cat)", "fr", r"line 1.*blur\(\) has no wording.*`devices` in .*fr\.yaml"),
        ("猫头鹰 | 猫头 + eagle", "zh", "no glyph for '猫'.*--font"),
        ("Sonne | = sun + moon", "de", "the languages are en, es, fr, zh"),
    ],
)
def test_what_a_language_lacks_is_named_with_the_remedy(cli, tmp_path, line, language, problem):
    (tmp_path / "puns.txt").write_text(line)
    status, _, err = cli(
        "data", "build", tmp_path / "puns.txt", "--language", language, "--output_path", tmp_path / "x"
    )
    assert status == 2 and re.search(problem, err), err
