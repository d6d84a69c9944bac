"""`accuracy_lenient`: the same English phrase in another inflection, person or frame.

Both phrases lose their articles and possessives, and what is left must agree word for word, in order. One of them may
have a frame in front ("it's like", "to", "taking a"). No word may be replaced, and "not" always counts.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from punsuite.metrics.answers import accuracy
from punsuite.normalise import words

_CONTRACTIONS = (
    (r"\bcan(?:'t|t|not)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"n't\b", " not"),
    (r"'(?:m|re)\b", " is"),
    (r"\b(it|he|she|that|there|who)'s\b", r"\1 is"),
    (r"'(?:ll|ve|d)\b", ""),
    (r"\b(?:one|someone|somebody|sb)'s\b|\ba few\b", "the"),
    (r"\b(?:\w+self|\w+selves)\b", "someone"),
    (r"&", " and "),
)
_DETERMINERS = frozenset(words("a an the some my your his her its our their ones someones"))
_PEOPLE = frozenset(words("i you he she we they me him us them someone somebody sb"))
_SLOTS = frozenset(words("someone somebody sb something sth"))
_PREPOSITIONS = frozenset(words("about at by for from in into like of on over to under with"))
_OPENERS = _PEOPLE | frozenset(words("it that this who to as like be is are am was were been being has have had"))
_LIGHT_VERBS = frozenset(words("become do feel get give go have keep look make play put seem take"))
_UNDOING = frozenset(
    words("avoid barely cease deny end fail hardly lack lose miss neither never no nor not quit refuse stop without")
)
# They add only emphasis to a long saying.
_EMPHASIS = frozenset(words("always just only really very"))
_NOT_INFLECTED = frozenset(words("ceiling earring evening goods morning news seed feed need weed wicked"))
_IRREGULAR = {
    form: line.split()[0]
    for line in """be am is are was were been being; have has had; do does did done; go went gone goes; can could
    will would; beat beaten; become became; bend bent; bite bit bitten; blow blew blown; break broke broken
    bring brought; build built; burn burnt; buy bought; catch caught; come came; deal dealt; die dying; dig dug
    draw drew drawn; drink drank drunk; drive drove driven; eat ate eaten; fall fell fallen; feed fed; feel felt
    fight fought; find found; fly flew flown; get got gotten; give gave given; grow grew grown; hang hung; hear heard
    hide hid hidden; hold held; keep kept; know knew known; lay laid; lead led; leave left; lend lent; lie lying
    lose lost; make made; meet met; pay paid; ride rode ridden; ring rang rung; rise rose risen; run ran; say said
    see saw seen; sell sold; send sent; shake shook shaken; shoot shot; sing sang sung; sink sank sunk; sit sat
    sleep slept; speak spoke spoken; spend spent; spill spilt; spin spun; stand stood; steal stole stolen; stick stuck
    strike struck; sweep swept; swim swam swum; swing swung; take took taken; teach taught; tear tore torn; tell told
    think thought; throw threw thrown; tie tying; wake woke woken; wear wore worn; win won; write wrote written
    child children; foot feet; goose geese; half halves; knife knives; leaf leaves; life lives; man men; mouse mice
    tooth teeth; wolf wolves; woman women""".replace("\n", ";").split(";")
    for form in line.split()
}


def accuracy_lenient(answer: str | None, accepted: Iterable[str]) -> float:
    """1 if `accuracy` is, or if the answer is an accepted phrase in another inflection, person or frame.

    >>> accuracy_lenient("opening a can of worms", ["can of worms"]), accuracy_lenient("bad luck", ["good luck"])
    (1.0, 0.0)
    """
    accepted = list(accepted)
    if accuracy(answer, accepted):
        return 1.0
    # An "'s" may be a possessive or "is".
    readings = {_tokens(answer or ""), _tokens(re.sub(r"['’]s\b", " is", answer or ""))}
    readings |= set(map(_without_object, readings))
    return float(any(_same_phrase(said, _tokens(form)) for said in readings for form in accepted))


@lru_cache(maxsize=4096)
def _tokens(text: str) -> tuple[str, ...]:
    text = re.sub("[’‘`´]", "'", text.lower())
    for pattern, full in _CONTRACTIONS:
        text = re.sub(pattern, full, text)
    # A sign or a decimal point is no mere punctuation, and `accuracy` has already compared bare numbers.
    return tuple(words(text)) if re.search(r"[a-z]", text) else ()


@lru_cache(maxsize=16384)
def _lemmas(word: str) -> frozenset[str]:
    """Every base form that the word may have. Two words are forms of one if they share any."""
    if word in _PEOPLE:
        return frozenset(["someone"])
    forms = {word, _IRREGULAR.get(word, word)}
    if word in _NOT_INFLECTED:
        return frozenset(forms)
    if found := re.fullmatch(r"(.*[aeiouy].*?)(ing|ed)", word):
        stem = found[1]
        # "hoping" is from "hope", since "hop" would double its last letter.
        would_double = re.fullmatch(r"[^aeiou]*[aeiou][^aeiouwxy]", stem)
        forms |= {f"{stem}e", re.sub(r"(.)\1$", r"\1", stem), re.sub("i$", "y", stem), stem}
        forms -= {stem} if would_double else set()
    elif len(word) > 3 and word.endswith("s") and not word.endswith("ss"):
        forms |= {word[:-1], re.sub("ies$", "y", word), re.sub("(s|x|z|ch|sh|o)es$", r"\1", word)}
    return frozenset(forms)


def _core(tokens: Sequence[str]) -> list[str]:
    kept = [word for word in tokens if word not in _DETERMINERS]
    plain = [word for word in kept if word not in _EMPHASIS]
    return plain if len(plain) > 3 else kept


def _agree(said: Sequence[str], gold: Sequence[str]) -> bool:
    """Word for word. The gold's "someone" or "something" may be left out, or filled with one word."""
    if gold and gold[0] in _SLOTS:
        is_filled = bool(said) and said[0] not in _UNDOING and _agree(said[1:], gold[1:])
        return is_filled or _agree(said, gold[1:])
    if not said or not gold:
        return not said and not gold
    return not _lemmas(said[0]).isdisjoint(_lemmas(gold[0])) and _agree(said[1:], gold[1:])


def _without_openers(tokens: Sequence[str]) -> list[Sequence[str]]:
    """The phrase, and the phrase less each further word such as "it is like"."""
    opening = next((place for place, word in enumerate(tokens) if word not in _OPENERS), 0)
    return [tokens[start:] for start in range(min(opening, 4) + 1)]


def _without_object(tokens: tuple[str, ...]) -> tuple[str, ...]:
    """The phrase less a closing "on someone" or "for something"."""
    is_open = len(_core(tokens)) > 3 and tokens[-1] in _SLOTS and tokens[-2] in _PREPOSITIONS
    return tokens[:-2] if is_open else tokens


def _without_verb(tokens: Sequence[str]) -> Sequence[str]:
    """The phrase less a verb that only leads into it; or nothing."""
    verb, rest = tokens[0], tokens[1:]
    if len(_core(rest)) < 2 or _lemmas(verb) & _UNDOING:
        return ()
    leads_in = rest[0] in _DETERMINERS | _PREPOSITIONS
    is_long = len(_core(rest)) > 2
    is_participle = verb.endswith("ing") and len(_lemmas(verb)) > 1
    may_be_a_verb = verb not in _PREPOSITIONS | _DETERMINERS and rest[0] in _DETERMINERS and is_long
    return rest if _lemmas(verb) & _LIGHT_VERBS or may_be_a_verb or (is_participle and (leads_in or is_long)) else ()


def _same_phrase(said: Sequence[str], gold: Sequence[str]) -> bool:
    if not _core(said) or not _core(gold) or max(len(said), len(gold)) > 40:
        return False
    # A short gold keeps its own opening: "I understand" is not "understand".
    golds = [form for form in _without_openers(gold) if form == gold or len(_core(form)) > 1]
    return any(
        _agree(_core(ours), _core(theirs))
        for phrase in _without_openers(said)
        for form in golds
        for ours, theirs in ((phrase, form), (_without_verb(phrase), form), (phrase, _without_verb(form)))
        if _core(ours) and _core(theirs)
    )
