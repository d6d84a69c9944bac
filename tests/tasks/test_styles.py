import json
import re
import shutil

import pytest

from punsuite.errors import InputError, UnsupportedDataError
from punsuite.images import load_image
from punsuite.normalise import mentions
from punsuite.records import Answer, Hop, Puzzle
from punsuite.reply import Reply
from punsuite.tasks.conversation import check_inputs, flatten, messages
from punsuite.tasks.interventions import hint
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.scripted import Scripted, evaluate, samples_of


def figures(plan, reply):
    samples = plan.score({item.id: Reply(reply(item)) for item in plan.items})
    return {name: figure["value"] for name, figure in plan.summarise(samples, "model").metrics.items()}


@pytest.mark.parametrize("task", ["vpun_ladder", "vpun_caption"])
def test_no_hint_or_caption_gives_a_built_in_answer_away(task):
    plan = make_plan(task, Options(prompts=("p1",)))
    for item in plan.items:
        given = " ".join(item.fields["hints"]) if task == "vpun_ladder" else item.puzzle.caption
        assert not any(mentions(given, form) for form in item.accepted), item.id


@pytest.mark.parametrize(
    ("sentence", "answer", "shown"),
    [
        ("Bee and leaf sound like “belief”.", "belief", "Bee and leaf sound like ___."),
        ("JACK-in-the-box, or jack in the box.", "Jack in the box", "___, or ___."),
        ("MAN over BOARD is drawn.", "man overboard", "___ is drawn."),
        ("它们组成谐音梗这个词", "谐音梗", "它们组成___这个词"),
    ],
)
def test_a_users_hop_that_spells_the_answer_is_blanked(sentence, answer, shown):
    assert hint(Hop(1, "linguistic", "?", (Answer("x"),), sentence), Puzzle("a", (Answer(answer),))) == shown


def test_the_ladder_reports_the_gain_of_each_stage(own_set):
    plan = make_plan("vpun_ladder", Options(data=str(own_set)))
    assert [len(item.fields["hints"]) for item in plan.items] == [0, 2, 3, 4, 0, 1, 2, 2]
    found = figures(plan, lambda item: item.accepted[0] if len(item.fields["hints"]) > 1 else "zebra")
    assert [found[f"gain_{stage}"] for stage in ("shown", "arrangement", "wordplay")] == [0.5, 0.5, 0]


def test_each_hop_is_probed_once_for_a_subject_and_scored_by_type(own_set):
    plan = make_plan("vpun_perhop", Options(data=str(own_set)))
    assert [item.id for item in plan.items][4:6] == ["m00001:h5", "m00002:h1"]
    found = figures(plan, lambda item: item.accepted[-1] if item.hop.hop_type == "spatial" else "zebra")
    assert (found["accuracy"], found["accuracy_spatial"], found["accuracy_recognition"]) == (0.25, 1, 0)


def test_a_worked_example_is_never_the_item_itself(own_set):
    plan = make_plan("vpun_fewshot", Options(data=str(own_set)), images=True)
    for item in plan.items:
        text, images = flatten(messages(plan, item))
        assert len(set(images)) == 3 and images[-1] == str(item.image) and not mentions(text, item.accepted[0])
    with pytest.raises(UnsupportedDataError, match="lower --num_fewshot"):
        make_plan("vpun_fewshot", Options(data=str(own_set), task_args={"shots": "3"}))


def test_lmms_evals_flags_for_shots_and_system_message_reach_a_chat_model():
    model = Scripted(lambda doc, text, images: "zebra")
    plain = evaluate(model, "vpun_fewshot", limit=1)
    changed = evaluate(model, "vpun_fewshot", limit=1, num_fewshot=1, system_instruction="Be brief.")
    assert [len(images) for _, _, images in model.asked] == [3, 2]
    first, second = (each["configs"]["vpun_fewshot"]["metadata"]["punsuite"] for each in (plain, changed))
    assert first["signature"] != second["signature"] and second["data"]["system_instruction"] == "Be brief."


def test_refinement_stops_when_right_and_reports_each_round(own_set, monkeypatch):
    monkeypatch.setenv("PUNSUITE_DATA", str(own_set))
    model = Scripted(lambda doc, text, images: "man overboard" if '"zebra"' in text else "zebra")
    results = evaluate(model, "vpun_refine")
    assert [results["results"]["vpun_refine"][f"accuracy_round_{n},none"] for n in (1, 2, 3)] == [0, 0.25, 0.25]
    assert samples_of(results, "vpun_refine")["m00002_p1"]["details"]["round_answers"] == ["zebra", "man overboard"]
    assert len(model.asked) == 11


def test_a_models_own_caption_replaces_the_picture():
    model = Scripted(lambda doc, text, images: "Two odd shapes." if images else doc["target"])
    assert evaluate(model, "vpun_selfcaption", limit=1)["results"]["vpun_selfcaption"]["accuracy,none"] == 1
    assert [(len(images), "Two odd shapes." in text) for _, text, images in model.asked] == [(1, False), (0, True)]


def test_perturbations_change_the_picture_or_the_prompt_the_same_way_each_time(own_set, tmp_path, monkeypatch):
    plan = make_plan("vpun_perturbed", Options(data=str(own_set), limit=1))

    def shown(cache):
        monkeypatch.setenv("PUNSUITE_CACHE", str(tmp_path / cache))
        sent = [flatten(messages(plan, item)) for item in plan.items]
        return [(text, load_image(images[0]).tobytes()) for text, images in sent]

    assert shown("one") == shown("two") and len(set(shown("one"))) == 5
    found = figures(plan, lambda item: item.fields["decoy"] or item.accepted[0])
    assert (found["drop_context"], found["drop_blur"]) == (1, 0)


def test_category_recognition_gives_part_marks_and_ignores_the_word_an():
    plan = make_plan("vpun_category", Options(limit=1))
    skills = plan.items[0].puzzle.skills
    assert figures(plan, lambda item: ", ".join(reversed(skills)).lower()) == {"accuracy": 1, "label_f1": 1}
    found = figures(plan, lambda item: f"Answer: an {skills[0]} puzzle")
    assert found["label_f1"] == pytest.approx(2 / (1 + len(skills)))


@pytest.mark.parametrize("task", ["vpun_caption", "vpun_skills", "vpun_choice", "vpun_category", "vpun_twins"])
def test_a_style_names_the_field_that_a_set_lacks(task, own_set):
    with pytest.raises(UnsupportedDataError, match=f"{task} cannot run"):
        make_plan(task, Options(data=str(own_set)))


def test_a_limit_counts_puzzles_and_a_prefix_covers_distinct_pictures():
    ids = [item.id for item in make_plan("vpun_answer", Options(limit=2, offset=1)).items]
    assert len({key[:-3] for key in ids}) == 2 and [key[-2:] for key in ids[:3]] == ["p1", "p1", "p2"]
    for bad in (Options(limit=0), Options(offset=10**6), Options(prompts=("p9",)), Options(subset="tiny")):
        with pytest.raises(InputError):
            make_plan("vpun_answer", bad)


def test_the_signature_follows_labels_template_and_scorers_but_not_the_folder(own_set, tmp_path):
    def signature(**options):
        return make_plan("vpun_multihop", Options(**{"data": str(own_set), **options})).heading().signature

    moved, edited, template = tmp_path / "moved.jsonl", tmp_path / "edited.jsonl", tmp_path / "mine.jinja"
    moved.write_text(own_set.read_text())
    edited.write_text(own_set.read_text().replace("jack-in-a-box", "boxed jack"))
    template.write_text("{{ question }} Go.")
    assert signature(data=str(moved)) == signature()
    changed = [{"data": str(edited)}, {"template": str(template)}, {"limit": 1}, {"metrics": ("readability",)}, {}]
    assert len({signature(**options) for options in changed}) == len(changed)


def test_a_template_error_names_the_file_and_the_variables(own_set, tmp_path):
    template = tmp_path / "mine.jinja"
    template.write_text("{{ answer }}")
    with pytest.raises(InputError, match=re.escape(str(template)) + ".*question"):
        make_plan("vpun_answer", Options(data=str(own_set), template=str(template))).score({})


def test_a_metric_that_the_data_cannot_support_is_absent_not_zero(cases):
    plan = make_plan("vpun_multihop", Options(data=str(cases / "own-set" / "answers-excel.csv")))
    samples = plan.score({item.id: Reply(json.dumps({"answer": item.accepted[0]})) for item in plan.items})
    summary = plan.summarise(samples, "model")
    assert set(summary.metrics) == {"accuracy", "accuracy_lenient", "exact_match", "token_f1"}
    assert {"hop_score", "bleu"} <= set(summary.absent)


def test_swapping_two_pictures_changes_the_digest_of_the_images(own_set, tmp_path):
    shutil.copytree(own_set.parent, tmp_path / "set")
    plan = make_plan("vpun_answer", Options(data=str(tmp_path / "set" / own_set.name)))
    before = check_inputs(plan, plan.items)
    first, second = (tmp_path / "set" / "images" / f"m0000{n}.png" for n in (1, 2))
    contents = first.read_bytes(), second.read_bytes()
    first.write_bytes(contents[1])
    second.write_bytes(contents[0])
    assert check_inputs(plan, plan.items) != before
