"""Finding where a sentence gives an answer, and where it names an entity."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise

from punsuite.metrics.hops.rules.cast import ARTICLES, Cast
from punsuite.metrics.hops.rules.phrases import longest_phrase, senses_of
from punsuite.metrics.hops.rules.tokens import Token, singular

Span = tuple[int, int]
_NOUNS = ("label", "aspect", "scenery", "vague", "title")
_BEFORE_OBJECT = ("like", "as", "for", "of", "to", "with", "into", "=", "+", "(", ":")


def _role(tokens: Sequence[Token], place: int) -> str:
    """The part that a word most likely plays, judged by itself."""
    if not 0 <= place < len(tokens) or not (tokens[place].is_word or tokens[place].text in "+=&"):
        return "mark"
    senses = senses_of(tokens[place].text)
    return senses.get("role") or ("verb" if "link" in senses or "rel" in senses else "cue" if senses else "word")


def _spellings(tokens: Sequence[Token], cast: Cast) -> Iterator[Span]:
    """Each run of words that spells the puzzle's answer, however it is spaced."""
    start = 0
    while start < len(tokens):
        joined, stop = "", start
        for place in range(start, len(tokens)):
            word = tokens[place].text
            if place > start and (word in ARTICLES or (word == "," and tokens[start].quote)):
                continue
            options = [key for key in (joined + singular(word), joined + word) if key in cast.answer_prefixes]
            if not options:
                break
            joined = options[0]
            stop = place + 1 if joined in cast.answer_keys else stop
        if stop > start:
            yield start, stop
        start = max(stop, start + 1)


def _is_set_off(words: Sequence[Token], cast: Cast) -> bool:
    """Whether some of the words are in capitals or quotes and others are not, as in "MAN over BOARD"."""
    named = [token.named for token in words if token.text not in cast.answer_capitals]
    return len(set(named)) > 1 or len({token.quote for token in words}) > 1


def _is_pointed_at(tokens: Sequence[Token], start: int) -> bool:
    """As in "the second hand is marked"."""
    marked = any("marker" in senses_of(token.text) and "link" not in senses_of(token.text) for token in tokens)
    return marked and start > 0 and tokens[start - 1].text == "the" and not any(token.named for token in tokens)


def _describes(tokens: Sequence[Token], span: Span, cast: Cast) -> bool:
    """Whether words that spell the answer describe the picture instead: "I see ten ants"."""
    start, stop = span
    words = [token for token in tokens[start:stop] if token.is_word]
    texts = [token.text for token in words]
    before = tokens[max(0, start - 4) : start]
    seen = any("perceives" in senses_of(token.text) or token.text == "there" for token in before)
    labelled = _role(tokens, start - 1) == "label" and texts[0] in cast.shown
    if any(senses_of(token.text).get("role") == "title" for token in before[-2:]):
        return False
    if len(words) == 1 or _is_set_off(words, cast):
        return len(words) > 1 or ((seen or labelled) and texts[0] in cast.shown)
    lengths = {sum(word not in ARTICLES for word in answer) for answer in cast.answers}
    if sum(word not in ARTICLES for word in texts) not in lengths:
        return seen or labelled or (not words[0].quote and _role(tokens, stop) in ("be", "verb", "prep"))
    # A picture can show a broken heart, but the word DEAL is not "a big deal".
    named = [cast.entities[entity] for word in texts if (entity := cast.entity_named([word])) is not None]
    pictured = bool(named) and not any(entity.written for entity in named)
    first_mention = all(cast.entity_named([token.text]) is None for token in tokens[:start])
    return not words[0].quote and (labelled or _is_pointed_at(tokens, start) or (seen and pictured and first_mention))


def _announced(tokens: Sequence[Token]) -> Iterator[Span]:
    """What follows "the answer is", right or wrong."""
    for place, token in enumerate(tokens):
        if senses_of(token.text).get("role") != "title":
            continue
        start = place + 1
        while _role(tokens, start) in ("be", "modal", "adverb") or tokens[start : start + 1] == (Token(":"),):
            start += 1
        link = [other.text for other in tokens[place + 1 : start]]
        if start == len(tokens) or not any(word == ":" or senses_of(word).get("role") == "be" for word in link):
            continue
        stop = start
        while stop < len(tokens) and _role(tokens, stop) not in ("mark", "joint", "relative", "or"):
            if stop > start and (tokens[stop].quote != tokens[start].quote or tokens[stop].text == "as"):
                break
            stop += 1
        roles = [_role(tokens, inner) for inner in range(start, stop)]
        explains = not tokens[start].quote and (len(roles) > 7 or "be" in roles or roles[:1] in (["verb"], ["not"]))
        only_cues = "loosely" in senses_of(token.text) and "word" not in roles
        if roles and not explains and not only_cues and not any(other.text in "+=" for other in tokens[start:stop]):
            yield start, stop


def answer_spans(tokens: Sequence[Token], cast: Cast) -> dict[Span, bool]:
    """Where an answer is given, and whether it is the right one. Nothing within such a span is reasoning."""
    spelled = list(_spellings(tokens, cast))
    spans = {}
    announced = list(_announced(tokens))
    for number, span in enumerate(spelled):
        as_answer = any(start <= span[0] < stop for start, stop in announced)
        exact = tuple(token.text for token in tokens[span[0] : span[1]]) in cast.answers
        leads_to_it = number + 1 < len(spelled) and not exact and span[1] - span[0] > 1
        if as_answer or not (leads_to_it or _describes(tokens, span, cast)):
            spans[span] = True
    for start, stop in announced:
        if not any(first < stop and start < last for first, last in spans):
            spans[start, stop] = False
    return spans


def _longest_name(tokens: Sequence[Token], start: int, cast: Cast) -> tuple[int, int] | None:
    """The end and the entity of the longest name from `start`, which may be spaced or spelled letter by letter."""
    words: list[str] = []
    best = None
    for place in range(start, len(tokens)):
        word = tokens[place].text
        if words and word in (",", "and", "—", "/"):
            following = [token for token in tokens[place + 1 : place + 3] if token.text != "and"]
            letters = following and len(words[-1]) == len(following[0].text) == 1
            if letters or (following and following[0].capitals and tokens[start].capitals):
                continue
        words.append(word)
        entity = cast.entity_named(words)
        if entity is not None:
            listed = len(words) == 1 or tuple(words) in cast.entities[entity].names
            plain = not any(senses_of(part).get("role") for part in words) or tokens[start].named
            if listed or (best is None and plain) or all(len(part) == 1 for part in words):
                best = (place + 1, entity)
        if "".join(words) not in cast.name_prefixes:
            break
    return best


def _stands_as_noun(tokens: Sequence[Token], start: int, stop: int) -> bool:
    before, after = _role(tokens, start - 1), _role(tokens, stop)
    if start and (tokens[start - 1].text in _BEFORE_OBJECT or before == "verb"):
        return after in ("mark", "and", "or", "joint", "relative") or tokens[stop].text in ("+", "=", "in", "when")
    if _role(tokens, start) == "person":
        return stop < len(tokens) and tokens[stop].text in ("is", "sits", "appears", "sounds", "stands", "and", "+")
    if before in ("mark", "and", "or", "joint", "relative"):
        return after in ("mark", "and", "or", "be", "verb", "modal") or tokens[stop].text in ("sounds", "sound")
    return False


def _surely_named(tokens: Sequence[Token], start: int, written: bool) -> bool:
    if tokens[start].named:
        return True
    if tokens[start].text.isdigit() and _role(tokens, start + 1) not in ("word", "label", "aspect", "vague", "scenery"):
        return True
    if tokens[start].capitals and _role(tokens, start - 1) in ("det", "adjective"):
        return True
    if tokens[start].quote and written:
        return True
    if _role(tokens, start - 1) == "label":
        is_subject = _role(tokens, start + 1) in ("be", "mark") and _role(tokens, start - 2) == "det"
        return is_subject or _role(tokens, start) not in (
            "be",
            "prep",
            "and",
            "det",
            "relative",
            "modal",
            "verb",
            "aspect",
        )
    if not written and _role(tokens, start) == "verb" and _role(tokens, start - 1) in ("cue", "vague", "prep", "word"):
        return True
    while not written and _role(tokens, start - 1) in ("cue", "adjective", "vague"):
        start -= 1
    return not written and start > 0 and tokens[start - 1].text in ARTICLES


def entity_spans(tokens: Sequence[Token], cast: Cast) -> dict[Span, int]:
    """Where each entity is named. A name that is also a common word (OVER, a can) must stand out as a name."""
    found: list[tuple[int, int, int]] = []
    start = 0
    while start < len(tokens) and cast.entities:
        name = _longest_name(tokens, start, cast)
        if name:
            found.append((start, *name))
        start = name[0] if name else start + 1
    sure = {start for start, _, entity in found if _surely_named(tokens, start, cast.entities[entity].written)}
    # Words that follow one another as they do in the reference are its words: "can D", "at tick".
    for (first, stop, entity), (second, _, following) in pairwise(found):
        if stop == second and following == entity + 1 and entity > 0 and cast.entities[entity].written:
            sure |= {first, second}
    settled = {entity for start, _, entity in found if start in sure}
    words = [token.text for token in tokens]
    spans = {}
    for start, stop, entity in found:
        written = cast.entities[entity].written
        in_phrase = written and any(
            longest_phrase(words, first, len(words))[0] > max(start, first + 1)
            for first in range(max(0, start - 3), start + 1)
        )
        common = in_phrase or (stop == start + 1 and bool(senses_of(words[start])))
        noun = not written and _role(tokens, start) in _NOUNS
        if start in sure or not common or noun or (entity not in settled and _stands_as_noun(tokens, start, stop)):
            spans[start, stop] = entity
    return spans
