"""Verdicts and their evidence, from the network."""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from tqdm import tqdm

from punsuite.errors import InputError
from punsuite.metrics.hops.findings import MISSING, Explanation, HopFinding, Probe, Verdict, likeness
from punsuite.metrics.hops.learned.cases import Case, explanation_case, probe_case
from punsuite.metrics.hops.learned.encoding import CLASSES, Claim, Encoded, Encoder
from punsuite.metrics.hops.rules import RulesMatcher
from punsuite.metrics.pretrained import choose_device, unloadable
from punsuite.metrics.probes import right_by_rules

if TYPE_CHECKING:
    from punsuite.metrics.hops.learned.network import Network

BASE_SETTING = "hop_base_model"
BASE_MODEL, BASE_REVISION = "cross-encoder/nli-deberta-v3-base", "6c749ce3425cd33b46d187e45b92bbf96ee12ec7"
WEIGHTS = Path(__file__).with_name("weights.safetensors")

# With their sizes in bytes.
_BASE_FILES = {"model.safetensors": 737726552, "tokenizer.json": 8656624}
# Raise it when this package would read the same weights differently: other offsets, limits or tags.
_VERSION = 2
_HOPS_AT_ONCE = 10
# Reading probes together moves a logit by about 0.00001, so a verdict that leads by this much is the same alone.
_PROBES_AT_ONCE, _SHORT_TOKENS, _CLEAR_LEAD = 8, 80, 0.01
# A sentence this close to the best one is evidence too, so that a near tie does not decide the order of the hops.
# The combining hop repeats the words of the others, so its best sentence is less sure.
_NEARLY_BEST, _NEARLY_BEST_COMBINING = 0.85, 0.6
# Added to the logit of "present" where the rules or a right answer speak for it, and where neither does. Chosen on
# the development replies.
_SUPPORTED, _UNSUPPORTED = 2.5, -0.5
_Item = TypeVar("_Item")
_Model = tuple[tuple[Path, Path], Path, str]


def base_files(folder: str | None = None) -> tuple[Path, Path]:
    """The base model's weights and tokenizer, from `folder`, the cache or the hub."""
    from huggingface_hub import hf_hub_download

    paths = []
    for name, size in _BASE_FILES.items():
        try:
            found = Path(folder, name) if folder else hf_hub_download(BASE_MODEL, name, revision=BASE_REVISION)
            paths.append(Path(found).expanduser())
            if paths[-1].stat().st_size != size:
                raise ValueError(f"{paths[-1]} is damaged, or is not that of {BASE_MODEL}")
        except Exception as error:
            raise unloadable(folder or BASE_MODEL, BASE_SETTING, error) from error
    return paths[0], paths[1]


def load_base(files: tuple[Path, Path]) -> tuple[Encoder, Network]:
    from tokenizers import Tokenizer

    from punsuite.metrics.hops.learned.network import Network

    return Encoder(Tokenizer.from_file(str(files[1]))), Network(files[0])


@lru_cache(maxsize=1)
def _load(files: tuple[Path, Path], weights: Path, device: str) -> tuple[Encoder, Network]:
    from safetensors.torch import load_file

    encoder, network = load_base(files)
    network.load_state_dict(load_file(weights))
    return encoder, network.for_grading(choose_device(device))


@cache
def _digest(weights: Path) -> str:
    return hashlib.sha256(weights.read_bytes()).hexdigest()


def _progress(items: Sequence[_Item], unit: str = "reply") -> Iterable[_Item]:
    return tqdm(items, desc="Grading", unit=unit, delay=2, leave=False, disable=None)


def _evidence(encoded: Encoded, vectors: Any, number: int, claim: Claim, steps: Sequence[str]) -> tuple[int, ...]:
    """The steps in which the claim's words have their closest counterparts, the best first."""
    spans = {place: span for place, span in encoded.spans.items() if place < len(steps)} or encoded.spans
    vectors = vectors - vectors.mean(0)
    vectors = vectors / vectors.norm(dim=1, keepdim=True)
    own = [place for place, owner in enumerate(encoded.owners) if owner == number + 1][1:-1]
    closeness = {place: float((vectors[own] @ vectors[span].T).amax(1).mean()) for place, span in spans.items()}
    for place in filter(closeness.__contains__, range(len(steps))):
        closeness[place] += likeness(steps[place], claim.text) / 2
    best = max(closeness.values(), default=0.0)
    least = best * (_NEARLY_BEST_COMBINING if "multihop" in claim.tags else _NEARLY_BEST)
    close = [place for place, value in closeness.items() if value >= min(best, least)]
    close.sort(key=lambda place: -closeness[place])
    if "multihop" in claim.tags:  # A derivation comes after what it draws on.
        close[:2] = sorted(close[:2], reverse=True)
    return tuple(close)


def _verdict(logits: Any, claim: Claim) -> tuple[Verdict, float]:
    """With its lead over the runner-up."""
    scores = dict(zip(CLASSES, logits.tolist(), strict=True))
    scores["present"] += _SUPPORTED if {"rules say present", "solved"} & set(claim.tags) else _UNSUPPORTED
    best, second, _ = sorted(CLASSES, key=lambda verdict: -scores[verdict])
    return best, scores[best] - scores[second]


def _clear_verdicts(model: _Model, probes: Sequence[Case]) -> dict[Case, Verdict]:
    """Short probes are read faster together. Long ones and near ties are left out, to be read alone."""
    if not probes:
        return {}
    encoder, network = _load(*model)
    encoded = {case: encoder.encode(*case) for case in probes}
    lengths = {case: len(each.tokens) for case, each in encoded.items()}
    short = sorted((case for case in lengths if lengths[case] <= _SHORT_TOKENS), key=lengths.__getitem__)
    clear = {}
    for first in _progress(range(0, len(short), _PROBES_AT_ONCE), "batch"):
        batch = short[first : first + _PROBES_AT_ONCE]
        for case, row in zip(batch, network([encoded[each] for each in batch]).logits, strict=True):
            verdict, lead = _verdict(row, case[1][0])
            if lead > _CLEAR_LEAD:
                clear[case] = verdict
    return clear


@lru_cache(maxsize=4096)
def _read(model: _Model, sentences: tuple[str, ...], claims: tuple[Claim, ...], steps: int) -> tuple[HopFinding, ...]:
    """One reply at a time, so that its verdicts cannot depend on the replies that it is graded with."""
    encoder, network = _load(*model)
    encoded = encoder.encode(sentences, claims)
    logits, vectors = network([encoded])
    findings = []
    for number, (row, claim) in enumerate(zip(logits, claims, strict=True)):
        verdict, _ = _verdict(row, claim)
        # Where the rules agree, they give the evidence. A probe needs none.
        cites = verdict != "missing" and {"probe", f"rules say {verdict}"}.isdisjoint(claim.tags)
        evidence = _evidence(encoded, vectors[0], number, claim, sentences[:steps]) if cites else ()
        findings.append(HopFinding(verdict, evidence))
    return tuple(findings)


class LearnedMatcher:
    """Construction fetches the base model if need be, and raises `InputError` if it cannot be had."""

    english_only = True

    def __init__(self, args: Mapping[str, str], weights: Path = WEIGHTS) -> None:
        if not find_spec("torch"):
            raise InputError("the learned grader needs torch, which is not installed")
        self._model = (base_files(args.get(BASE_SETTING)), weights, args.get("device") or "cpu")
        self._rules = RulesMatcher()
        self.identity: Mapping[str, object] = {
            "matcher": "learned",
            "base": BASE_REVISION,
            "version": _VERSION,
            "weights": _digest(weights),
            "rules": self._rules.identity,
        }

    def match(self, explanations: Sequence[Explanation]) -> list[list[HopFinding] | None]:
        return [self._findings(explanation) for explanation in _progress(explanations)]

    def check(self, probes: Sequence[Probe]) -> list[bool | None]:
        cases = [probe_case(probe, right_by_rules(probe)) for probe in probes]
        spoken = [case for case in cases if case[0]]
        verdicts = _clear_verdicts(self._model, spoken)
        for case in _progress([case for case in spoken if case not in verdicts]):
            verdicts[case] = _read(self._model, *case, len(case[0]))[0].verdict
        return [verdicts.get(case) == "present" for case in cases]

    def _findings(self, explanation: Explanation) -> list[HopFinding]:
        if not explanation.steps:
            return [MISSING] * len(explanation.puzzle.hops)
        by_rules = self._rules.match([explanation])[0] or []
        sentences, claims = explanation_case(explanation, by_rules)
        learned = [
            finding
            for first in range(0, len(claims), _HOPS_AT_ONCE)
            for finding in _read(self._model, sentences, claims[first : first + _HOPS_AT_ONCE], len(explanation.steps))
        ]
        return [ruled if ruled.verdict == own.verdict else own for own, ruled in zip(learned, by_rules, strict=True)]
