"""Whatever a Chinese, Spanish or French pun says is a sound-alike, a pronunciation library says so too."""

import re
from functools import cache

import espeakng_loader
import pytest
from phonemizer.backend import EspeakBackend
from phonemizer.backend.espeak.wrapper import EspeakWrapper
from pypinyin import lazy_pinyin

from punsuite.data_builders.builtin.specs import OTHER_LANGUAGES, shipped_puns
from punsuite.data_builders.scenes.reading import read

VOICES = {"es": "es-419", "fr": "fr-fr"}
# What a rebus takes for one sound: open and close vowels, a vowel and its glide, and Spanish soft and hard b, d and g.
SAME_SOUND = str.maketrans("ɛɔøœɑjβðɣ", "eoəəaibdɡ", "ː- ")


@cache
def voice(language):
    EspeakWrapper.set_library(espeakng_loader.get_library_path())
    EspeakWrapper.set_data_path(espeakng_loader.get_data_path())
    return EspeakBackend(VOICES[language], language_switch="remove-flags")


def sounds(pieces, language, answer=""):
    """Each piece is said by itself. Tones and stress are left out, and a doubled sound counts once."""
    if language == "zh":
        text = "".join(pieces)
        start = answer.find(text)
        # Some characters have several readings, and the answer decides between them.
        return lazy_pinyin(text) if start < 0 else lazy_pinyin(answer)[start : start + len(text)]
    said = "".join(voice(language).phonemize(list(pieces))).replace("ɲ", "nj").translate(SAME_SOUND)
    return re.sub(r"(.)\1", r"\1", said)


@pytest.mark.parametrize("language", OTHER_LANGUAGES)
def test_sound_alikes_sound_alike(language):
    claims = [
        (pun.answer, step.parts[0].pieces, step.node.value)
        for pun in shipped_puns(language)
        for step in read(pun).walk()
        if step.node.kind == "sound"
    ]
    assert len(claims) >= 15
    for answer, pieces, heard in claims:
        assert sounds(pieces, language) == sounds([heard], language, answer), answer


@pytest.mark.parametrize(
    ("language", "pieces", "other"),
    [("zh", ["狮"], "思"), ("zh", ["心"], "星"), ("es", ["pera"], "perra"), ("fr", ["pain", "seau"], "ponceau")],
)
def test_a_near_miss_is_told_apart(language, pieces, other):
    assert sounds(pieces, language) != sounds([other], language)
