from pathlib import Path

import pytest

from punsuite.errors import InputError
from punsuite.files.alignment import align
from punsuite.files.id_index import Target
from punsuite.files.replies import SavedReply
from punsuite.records import split_id
from punsuite.reply import Reply


def targets(*ids, **images):
    subjects = {name: split_id(name.partition(":")[0])[0] for name in ids}
    return [
        Target(name, subject, Path(images.get(subject, f"/set/{subject}.png"))) for name, subject in subjects.items()
    ]


def saved(name, text="x", error=None, **fields):
    return SavedReply(name, Reply(text, error=error), f"line of {name}", **fields)


def texts(alignment):
    return {name: found.reply.text for name, found in alignment.matched.items()}


@pytest.mark.parametrize(
    ("name", "ids", "item"),
    [
        ("m00001", ["m000010_p2", "m00001_p2"], "m00001_p2"),
        ("m00001", ["m000010", "m00001x"], None),
        ("m00001_p2", ["m000010", "m00001"], "m00001"),
        ("m00001_p2", ["m00001_p1"], None),
        ("m1", ["m00001"], None),
        ("1", ["m00001"], None),
        ("M00001_P2", ["m00001_p1", "m00001_p2"], "m00001_p2"),
        ("7", ["0007", "0070"], "0007"),
        ("7.0", ["0007", "70"], "0007"),
        ("'007", ["7"], "7"),
        ('="007"', ["007"], "007"),
        ("7", ["07", "7"], "7"),
        ("1,000", ["1"], None),
        ("7.5", ["7", "75"], None),
        ("C:\\images\\M00001.PNG", ["m00001_p1"], "m00001_p1"),
        ("m00001.jpg", ["m00001"], "m00001"),
        ("m1_p1:h2", ["m1:h1", "m1:h2"], "m1:h2"),
        ("m1:shown", ["m1_p1:none", "m1_p1:shown"], "m1_p1:shown"),
        ("m1", ["m1:h1", "m1:h2"], None),
        ("m1:h1", ["m1"], None),
    ],
)
def test_which_item_an_id_means(name, ids, item):
    found = align([saved(name)], targets(*ids))
    assert (list(found.matched), found.unknown) == (([item], []) if item else ([], [name]))
    assert found.missing == [other for other in ids if other != item]


def test_an_ambiguous_id_matches_nothing_and_says_why():
    found = align([saved("7"), saved("1.png")], targets("07", "007", "a", "b", a="/x/1.png", b="/y/1.png"))
    assert not found.matched and "could be 007 or 07" in found.ambiguous[0] and "a or b" in found.ambiguous[1]


def test_folders_tell_images_of_one_name_apart():
    assert list(align([saved("", image="old/y/1.png")], targets("a", "b", a="/x/1.png", b="/y/1.png")).matched) == ["b"]


def test_a_subject_counts_once():
    everything = targets("m1_p1", "m1_p2")
    found = align([saved("m1")], everything)
    assert (list(found.matched), found.missing, found.first_wording) == (["m1_p1"], ["m1_p2"], ["m1"])
    found = align([saved("m1")], everything[1:], lambda: everything)
    assert (list(found.matched), found.first_wording) == (["m1_p2"], [])


def test_other_columns_give_the_wording_or_the_hop():
    found = align([saved("m1", "b", wording="p2"), saved("m1", "a", wording="1")], targets("m1_p1", "m1_p2"))
    assert texts(found) == {"m1_p1": "a", "m1_p2": "b"}
    found = align([saved("m1_p1", "b", part="h2"), saved("m1", "a", part="hh1")], targets("m1:h1", "m1:h2"))
    assert texts(found) == {"m1:h1": "a", "m1:h2": "b"}


def test_an_exact_id_wins():
    found = align([saved("m1_p2", "prefix"), saved("m1", "exact")], targets("m1"))
    assert (texts(found), found.outranked) == ({"m1": "exact"}, ["m1_p2"])


def test_a_reply_outside_the_selection_is_not_unknown_and_fits_nothing_else():
    everything = targets("007", "7", "8")
    found = align([saved("7"), saved("8"), saved("9")], everything[:1], lambda: everything)
    assert (found.matched, found.unselected, found.unknown) == ({}, ["7", "8"], ["9"])


def test_a_file_is_read_by_ids_or_by_image_stems_but_never_by_both():
    numbered = [Target(str(n + 1), str(n + 1), Path(f"/set/{n}.png")) for n in range(3)]
    assert texts(align([saved(n, n) for n in "012"], numbered)) == {"1": "0", "2": "1", "3": "2"}
    found = align([saved(n, n) for n in "0123"], numbered)
    assert (texts(found), found.unknown) == ({"1": "1", "2": "2", "3": "3"}, ["0"])


def test_an_id_and_an_image_that_disagree_are_an_error():
    with pytest.raises(InputError, match="the id 1 is puzzle 1, but the image 2.png is puzzle 2"):
        align([saved("1", image="2.png")], targets("1", "2"))
    assert list(align([saved("row-1", image="2.png")], targets("1", "2")).matched) == ["2"]


def test_repeats():
    same = align([saved("7", "a"), saved("7.0", "a\n")], targets("7"))
    assert (texts(same), same.repeated) == ({"7": "a"}, ["7"])
    differing = [saved("7", "a"), saved("7.0", "b")]
    with pytest.raises(InputError, match="(?s)--duplicates.*line of 7 and line of 7.0"):
        align(differing, targets("7"))
    assert [texts(align(differing, targets("7"), None, keep))["7"] for keep in ("first", "last")] == ["a", "b"]


@pytest.mark.parametrize(
    "failure", [saved("7", None, "500"), saved("7", "[LMMS_EVAL_REQUEST_FAILED] x"), saved("7", "")]
)
def test_a_retry_replaces_a_failure_in_either_order(failure):
    for replies in ([failure, saved("7", "a")], [saved("7", "a"), failure]):
        assert texts(align(replies, targets("7"))) == {"7": "a"}
