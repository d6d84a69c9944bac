"""Guess a text's language from its script and its commonest words. No model is loaded."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from functools import lru_cache

from punsuite.languages import ENGLISH, LANGUAGES, Language

UNKNOWN = "und"
_WORD = re.compile(r"[^\W\d_]+")
_SAMPLE_CHARS = 4000
_SCRIPT_NAMES = {"CJK": "Han", "HIRAGANA": "Kana", "KATAKANA": "Kana", "MODIFIER": "Latin", "DIGIT": "Latin"}
# Only to tell that a text is not English: German, Italian, Portuguese, Dutch, Indonesian, Polish and Turkish.
_OTHER_COMMON_WORDS = (
    "der das und ist ein eine einen nicht auf mit von zu sich wort bild antwort zeigt über "
    "che di della è sono una gli sopra parola immagine risposta quindi "
    "um uma não são em imagem palavra resposta então "
    "het een van niet woord afbeelding antwoord yang dan adalah ini gambar jawaban "
    "jest nie się słowo odpowiedź bir ve bu cevap"
)
_COMMON_WORDS = {
    **{code: frozenset(each.common_words.split()) for code, each in LANGUAGES.items()},
    UNKNOWN: frozenset(_OTHER_COMMON_WORDS.split()),
}


def guess_language(text: str) -> str:
    """The code of the language that most of `text` is in, or `und` for one that has no file.

    Latin letters are English unless the text's common words say otherwise, so a bare "soldado" is `en`.

    >>> guess_language("La imagen muestra un sol y un dado."), guess_language('The sign says "福到了".')
    ('es', 'en')
    """
    found = _WORD.findall(text[:_SAMPLE_CHARS].casefold())
    script = _main_script(found)
    if script != "Latin":
        return _language_of(script, found)
    latin = [ENGLISH, *(code for code, each in LANGUAGES.items() if each.script == "Latin"), UNKNOWN]
    hits = {code: sum(word in _COMMON_WORDS[code] for word in found) for code in latin}
    best = max(hits, key=hits.__getitem__)
    # One foreign phrase, such as "c'est la vie" or "la la land", may be an English answer.
    is_varied = len(_COMMON_WORDS[best].intersection(found)) >= 2 and len(found) > 4
    is_clear = is_varied and hits[best] >= 2 * hits[ENGLISH] + 2
    return best if is_clear else ENGLISH


@lru_cache(maxsize=4096)
def language_of_record(answer: str, *prose: str | None) -> str:
    """The script of a puzzle's answer decides. Among the languages in Latin letters, its prompt and explanation do."""
    by_script = language_of_script(answer)
    is_quantity = bool(re.match(r"\W?\d", answer)) and any(prose)
    if by_script != ENGLISH and not is_quantity:
        return by_script
    by_prose = guess_language(" ".join(filter(None, prose)))
    fits_answer = by_prose in LANGUAGES and (LANGUAGES[by_prose].script == "Latin" or not re.search("[A-Za-z]", answer))
    return by_prose if fits_answer else ENGLISH


@lru_cache(maxsize=4096)
def language_of_script(text: str) -> str:
    """The language that the script of a short answer points to. Latin letters and lone symbols give English."""
    if text.isascii():
        return ENGLISH
    found = _WORD.findall(text[:_SAMPLE_CHARS].casefold())
    script = _main_script(found)
    is_symbol = script == "Greek" and not re.search("[ά-ώ]{3}", "".join(found))
    return ENGLISH if script == "Latin" or is_symbol else _language_of(script, found)


@lru_cache(maxsize=8192)
def _script(letter: str) -> str:
    name = unicodedata.name(unicodedata.normalize("NFKC", letter)[0], "LATIN").partition(" ")[0]
    return _SCRIPT_NAMES.get(name, name.title())


def _main_script(found: list[str]) -> str:
    """The script of most words, where a Chinese character counts as one."""
    counts: Counter[str] = Counter()
    for word in found:
        if word.isascii():
            counts["Latin"] += 1
        else:
            scripts = [_script(letter) for letter in word]
            counts.update([each for each in scripts if each in ("Han", "Kana")] or scripts[:1])
    if counts["Kana"]:
        counts["Kana"] += counts.pop("Han", 0)
    return max(counts, key=lambda script: (counts[script], script != "Latin"), default="Latin")


def _language_of(script: str, found: list[str]) -> str:
    def evidence(each: Language) -> int:
        return sum(word in _COMMON_WORDS[each.code] or not set(word).isdisjoint(each.own_letters) for word in found)

    written_so = [each for each in LANGUAGES.values() if each.script == script]
    return max(written_so, key=evidence).code if written_so else UNKNOWN
