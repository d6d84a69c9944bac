"""What the benchmark promises, held over the whole set."""

import re
from collections import Counter, defaultdict

import pytest

from punsuite.data_builders.builtin import builtin_set, fresh_set, twin_set
from punsuite.data_builders.builtin.specs import shipped_puns, shipped_twins
from punsuite.data_builders.scenes.labels import printed_text
from punsuite.normalise import answer_key, answer_keys, mentions, same_answer, words
from punsuite.records import SKILLS


@pytest.fixture(scope="module")
def puzzles():
    return builtin_set(images=False)


@pytest.fixture(scope="module")
def puns(puzzles):
    return [variants[0] for variants in puzzles.by_subject().values()]


def test_size_and_range(puns):
    devices = Counter(device for pun in puns for device in pun.extra["devices"])
    skills = Counter(skill for pun in puns for skill in pun.skills)
    assert len(puns) >= 600
    assert len(devices) >= 20
    assert max(devices.values()) <= len(puns) / 5
    assert skills["IR"] >= len(puns) / 2
    assert set(skills) == set(SKILLS) and min(skills.values()) >= 25
    assert sum(len(pun.extra["devices"]) > 1 or "PW" in pun.skills for pun in puns) >= 150
    assert {pun.difficulty for pun in puns} == {"easy", "medium", "hard"}


def test_no_answer_or_alias_belongs_to_two_puns_or_to_an_example(puzzles, puns):
    keys = Counter(k for pun in (*puns, *puzzles.examples) for k in {k for x in pun.accepted for k in answer_keys(x)})
    assert len(puzzles.examples) >= 5
    assert [key for key, count in keys.items() if count > 1] == []


def test_ids_and_prompts(puzzles):
    for subject, variants in puzzles.by_subject().items():
        assert re.fullmatch(r"m\d{5}", subject)
        assert [variant.id for variant in variants] == [f"{subject}_p{n}" for n in (1, 2, 3)]
        assert len({variant.prompt for variant in variants}) == 3
        assert {variant.image.name for variant in variants} == {f"{subject}.png"}
        assert not any(mentions(variant.prompt, form) for variant in variants for form in variant.accepted)


def test_the_first_pun_is_scrambled_eggs(puns):
    assert (puns[0].id, puns[0].answer, puns[0].hops[0].accepted) == ("m00001_p1", "scrambled eggs", ("GESG",))


def test_mini_is_the_first_hundred(puns):
    assert [pun.id for pun in puns if pun.extra.get("subsets") == ["mini"]] == [pun.id for pun in puns[:100]]


def test_every_prefix_is_balanced(puns):
    features = [{*pun.skills, *pun.extra["devices"], pun.difficulty} for pun in puns]
    for feature, total in Counter(feature for found in features for feature in found).items():
        seen = 0
        for count, found in enumerate(features, 1):
            seen += feature in found
            assert abs(seen - total * count / len(puns)) <= 3 + count / 100, (feature, count)


def test_hops_form_a_chain_that_ends_on_the_answer(puns):
    for pun in puns:
        *steps, last = pun.hops
        assert len(steps) >= 2 and last.hop_type == "multihop" and last.accepted == pun.accepted
        assert [hop.hop_id for hop in pun.hops] == list(range(1, len(pun.hops) + 1))
        assert all(need < hop.hop_id for hop in pun.hops for need in hop.depends_on)
        assert {need for hop in pun.hops for need in hop.depends_on} == {hop.hop_id for hop in steps}
        assert len({hop.question for hop in pun.hops}) == len(pun.hops), pun.id
        for hop in steps:
            assert hop.hop_type != "multihop"
            assert (hop.extra.get("recognises") in ("text", "object")) == (hop.hop_type == "recognition")


def test_nothing_gives_an_answer_away(puns):
    for pun, spec in zip(puns, shipped_puns("puns"), strict=True):
        hints = [hop.extra.get("hint", hop.reasoning) for hop in pun.hops[:-1]]
        for text in (pun.caption, printed_text(spec.scene), *hints, *(hop.question for hop in pun.hops)):
            assert not any(mentions(text, form) for form in pun.accepted), (pun.id, text)
        for hop in pun.hops:
            assert not any(mentions(hop.question, form) for form in hop.accepted), (pun.id, hop.question)


def test_no_constant_reply_does_well_on_any_form_of_question(puns):
    forms = defaultdict(list)
    for hop in (hop for pun in puns for hop in pun.hops):
        asked = words(hop.question.rpartition(". ")[2])
        forms[(*asked[:2], hop.hop_type, "add" in asked)].append({answer_key(form) for form in hop.accepted})
    everything = [keys for probes in forms.values() for keys in probes]
    assert Counter(key for keys in everything for key in keys).most_common(1)[0][1] < len(everything) * 0.04
    for form, probes in forms.items():
        [(reply, hits)] = Counter(key for keys in probes for key in keys).most_common(1)
        assert hits <= max(2, len(probes) / 2), (form, reply, hits, len(probes))


def test_references_differ_and_state_every_hop(puns):
    for pun in puns:
        first, second = pun.references
        assert first == " ".join(hop.reasoning for hop in pun.hops)
        assert not any(hop.reasoning in second for hop in pun.hops[-1:])
        assert len(re.findall(r"\.(?: |$)", second)) == len(pun.hops), second
        assert first.endswith(f'"{pun.answer}".') and second.endswith(f'"{pun.answer}".')


def test_options_hold_the_answer_once_in_a_balanced_place(puns):
    answers = {pun.answer for pun in puns}
    for pun in puns:
        assert len(set(pun.options)) == 4 and set(pun.options) <= answers
        assert [x for x in pun.options if any(same_answer(x, form) for form in pun.accepted)] == [pun.answer]
    places = [pun.options.index(pun.answer) for pun in puns]
    assert max(Counter(places).values()) - min(Counter(places).values()) <= 1
    assert sum(place == index % 4 for index, place in enumerate(places)) < len(puns) / 3


def test_the_option_most_like_the_others_is_not_the_answer(puns):
    def shared(option, options):
        grams = {option[start : start + 3] for start in range(len(option) - 2)}
        return sum(any(gram in other for gram in grams) for other in options if other != option)

    hits = sum(max(pun.options, key=lambda option: shared(option, pun.options)) == pun.answer for pun in puns)
    assert hits < len(puns) / 3


def test_twins_keep_the_id_and_the_old_answer_and_nothing_untrue(puzzles):
    originals = {puzzle.id: puzzle for puzzle in puzzles.puzzles}
    twins = twin_set(images=False)
    assert len(twins.by_subject()) == len(shipped_twins()) >= 200
    for twin in twins.puzzles:
        original = originals[twin.id]
        assert (twin.answers, twin.prompt) == (original.answers, original.prompt)
        assert twin.caption != original.caption and twin.extra["twin"]
        assert twin.extra["pixels"] not in ("", original.extra["pixels"]) and twin.image != original.image
        assert not (twin.hops or twin.references)
    assert twins.by_subject()["m00002"][0].caption == "The word BOARD is above the word MAN."


def test_fresh_sets_keep_the_labels_and_change_the_pictures(puzzles):
    first, second = fresh_set(1, images=False), fresh_set(2, images=False)
    for same in zip(puzzles.puzzles, first.puzzles, second.puzzles, strict=True):
        assert len({(x.id, x.answers, x.caption, x.references, x.options) for x in same}) == 1
        assert len({x.image for x in same}) == len({x.extra["pixels"] for x in same}) == 3
