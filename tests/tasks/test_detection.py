import json

import pytest
from sklearn.metrics import f1_score

from punsuite.data_builders.detection import left_out
from punsuite.data_builders.sources import open_set
from punsuite.errors import InputError, UnsupportedDataError
from punsuite.reply import Reply
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan
from tests.support.benchmark_sources import make_source


def figures(plan, reply):
    summary = plan.summarise(plan.score({item.id: Reply(reply(item)) for item in plan.items}), "model")
    return {name: figure["value"] for name, figure in summary.metrics.items()}, summary


def table(tmp_path, text):
    (tmp_path / "set.csv").write_text(text)
    return Options(data=str(tmp_path / "set.csv"))


@pytest.fixture(scope="module")
def builtin():
    return make_plan("vpun_detect")


def test_each_built_in_pun_stands_beside_a_sifted_twin(builtin):
    twins = open_set("builtin:twins", images=False).by_subject()
    assert len(twins) == 251 and {"m00008", "m00133", "m00559"} <= left_out() <= set(twins)
    kept = [subject for subject in twins if subject not in left_out()]
    assert [item.id for item in builtin.items] == [name for subject in kept for name in (subject, f"{subject}-twin")]
    assert [item.accepted for item in builtin.items] == [("yes",), ("no",)] * 149
    assert len({item.image for item in builtin.items}) == 298
    assert len({builtin.template.render(item) for item in builtin.items}) == 1


@pytest.mark.parametrize(
    ("reply", "recalls", "f1"), [("pun", (1, 0), 2 / 3), ("no pun", (0, 1), 0), ("Hm.", (0, 0), 0)]
)
def test_a_constant_reply(builtin, reply, recalls, f1):
    found, _ = figures(builtin, lambda item: reply)
    assert (found["pun_recall"], found["non_pun_recall"]) == recalls
    assert found["detection_f1"] == pytest.approx(f1)


def test_f1_is_scikit_learns(builtin):
    says_pun = {item.id: number % 5 < 3 for number, item in enumerate(builtin.items)}
    found, summary = figures(builtin, lambda item: "Yes" if says_pun[item.id] else "No")
    truth = [item.puzzle.is_pun for item in builtin.items]
    assert found["detection_f1"] == pytest.approx(f1_score(truth, list(says_pun.values())))
    figure = summary.metrics["detection_f1"]
    assert figure["n"] == 298 and figure["value"] - 0.1 < figure["low"] < figure["value"] < figure["high"]


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("Yes, it is a rebus for man overboard.", "yes"),
        ("**Pun**", "yes"),
        ("Answer: pun", "yes"),
        ("The image contains a visual pun on 'top secret'.", "yes"),
        ("It's a pun. The word is not what it seems.", "yes"),
        ('{"is_pun": true}', "yes"),
        ("是", "yes"),
        ("这张图使用了谐音梗。", "yes"),
        ("Sí, es un juego de palabras.", "yes"),
        ("这个表情包非常巧妙地运用了双关。", "yes"),
        ("图中“无语”谐音“无鱼”。因此包含双关。", "yes"),
        ("这不是普通的图而是谐音梗。", "yes"),
        ("No doubt this is a pun.", "yes"),
        ("Да, это игра слов.", "yes"),
        ("هذه تورية.", "yes"),
        ("我不认为这张表情包里有双关。", "no"),
        ("这是一只猫，并不涉及双关。", "no"),
        ("Nothing in it is a pun.", "no"),
        ("I don't think that what we see in this picture is a pun.", "no"),
        ("در این تصویر جناسی وجود ندارد.", "no"),
        ("No.", "no"),
        ("Non-pun", "no"),
        ("Not a pun", "no"),
        ("There is no pun here.", "no"),
        ("This picture doesn’t appear to contain a pun.", "no"),
        ('{"is_pun": false}', "no"),
        ("不是双关", "no"),
        ("图中没有使用双关语。", "no"),
        ("Ce n'est pas un jeu de mots.", "no"),
        ("A pun is a play on words.", None),
        ("Is it a pun? Hard to say.", None),
        ("It may be a pun.", None),
        ("pun or no pun", None),
        ("这是否是双关", None),
        ("<think>It is a pun.</think>", None),
    ],
)
def test_verdicts_in_other_words(builtin, reply, verdict):
    [sample] = builtin.score({"m00002": Reply(reply)}, builtin.items[:1])
    assert sample.answer == verdict


@pytest.mark.parametrize(
    ("reply", "verdict"),
    [
        ("This picture contains a pun. The word MAN stands", "yes"),
        ("这张图没有双关。图中的文字", "no"),
        ("This is a pun only", None),
        ("Let me look. The first word is not a pun. The second", None),
    ],
)
def test_an_opening_verdict_stands_before_a_cut_explanation(builtin, reply, verdict):
    [sample] = builtin.score({"m00002": Reply(reply, finish_reason="length")}, builtin.items[:1])
    assert (sample.answer, sample.status) == (verdict, "ok" if verdict else "truncated")


@pytest.mark.parametrize("task", ["vpun_detect", "vpun_punmemecn"])
def test_punmemecn_is_asked_in_chinese_with_one_prompt(task, tmp_path):
    plan = make_plan(task, Options(data=f"punmemecn:{make_source('punmemecn', tmp_path)}"))
    found, summary = figures(plan, lambda item: "pun")
    assert found == pytest.approx({"accuracy": 1 / 3, "pun_recall": 1, "non_pun_recall": 0, "detection_f1": 0.5})
    assert {"similar image", "similar text"} < set(summary.breakdowns["kind"])
    [prompt] = {plan.template.render(item) for item in plan.items}
    assert "pun" not in prompt and "双关" in prompt


def test_the_published_f1_follows_from_the_published_recalls(shared_data):
    plan = make_plan("vpun_punmemecn", Options(data=str(shared_data)))
    results = shared_data / "punmemecn" / "results" / "pun_meme_eval" / "pun_meme_detection_metrics.json"
    published = next(iter(json.loads(results.read_text()).values()))["cn"]["only_image(zero_shot)"]
    puns, others = ([item.id for item in plan.items if item.puzzle.is_pun is kind] for kind in (True, False))
    says_pun = {*puns[: round(published["TPR"] * 653)], *others[round(published["TNR"] * 1306) :]}
    found, _ = figures(plan, lambda item: "是" if item.id in says_pun else "否")
    assert found["detection_f1"] == pytest.approx(published["F1"], abs=0.001)


def test_a_set_of_puns_alone_has_one_recall(own_set):
    found, summary = figures(make_plan("vpun_detect", Options(data=str(own_set))), lambda item: "yes")
    assert found == {"accuracy": 1, "pun_recall": 1} and set(summary.absent) == {"non_pun_recall", "detection_f1"}


def test_a_table_marks_its_non_puns_in_any_usual_way(tmp_path):
    options = table(tmp_path, "id,answer,Is pun\na,belief,\nb,,FALSE\nc,,no\nd,sandbox,0.0\ne,x,Yes\n")
    assert [item.accepted[0] for item in make_plan("vpun_detect", options).items] == ["yes", "no", "no", "no", "yes"]
    assert [item.id for item in make_plan("vpun_answer", options).items] == ["a", "e"]


def test_unclear_labels_are_refused(tmp_path):
    with pytest.raises(InputError, match="`is_pun` is 'maybe'"):
        make_plan("vpun_detect", table(tmp_path, "id,answer,is_pun\na,belief,maybe\n"))
    with pytest.raises(UnsupportedDataError, match="other puns"):
        make_plan("vpun_detect", Options(data="builtin:twins"))
