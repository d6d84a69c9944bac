"""Time `vpun_hf` and a plain transformers loop on the questions of `vpun_perhop`, and compare their replies.

    python benchmarks/hf_perhop.py --limit 6

`vpun_hf` runs twice: with our decoder, and with the model's own `generate` and the image cache (share_prefix=false).
All use the same weights, device, dtype and image splitting, and decode greedily. Loading is not timed.
They take turns over the puzzles, so a change in the machine's load falls on all.
"""

from __future__ import annotations

import argparse
import sys
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from transformers import AutoModelForImageTextToText, AutoProcessor

from punsuite.chat import Generation, Request
from punsuite.harness.backends.hf import HfModel
from punsuite.images import load_image
from punsuite.tasks.conversation import messages
from punsuite.tasks.options import Options
from punsuite.tasks.plan import make_plan


class PlainLoop:
    """One question at a time, as on the model's card."""

    def __init__(self, settings: dict[str, Any]) -> None:
        self.processor = AutoProcessor.from_pretrained(settings["pretrained"])
        self.model = AutoModelForImageTextToText.from_pretrained(
            settings["pretrained"], dtype=getattr(torch, settings["dtype"]), device_map=settings["device"]
        )
        splitting = settings["image_splitting"]
        self.options = {} if splitting is None else {"do_image_splitting": splitting}

    def answer(self, request: Any) -> str:
        parts = [part for message in request.messages for part in message["content"]]
        inputs = self.processor(
            text=self.processor.apply_chat_template(request.messages, add_generation_prompt=True),
            images=[load_image(part["url"]) for part in parts if part["type"] == "image"],
            return_tensors="pt",
            **self.options,
        ).to(self.model.device, dtype=self.model.dtype)
        output = self.model.generate(**inputs, max_new_tokens=request.generation.max_tokens, do_sample=False)
        return self.processor.decode(output[0, inputs.input_ids.shape[1] :], skip_special_tokens=True).strip()


@contextmanager
def timed(seconds: Counter[str], name: str) -> Iterator[None]:
    wall, cpu = time.perf_counter(), time.process_time()
    yield
    seconds[name] += time.perf_counter() - wall
    seconds[f"{name} CPU"] += time.process_time() - cpu


@contextmanager
def profiled(model: Any, seconds: Counter[str]) -> Iterator[None]:
    """Adds up the time in the vision encoder, and in the language model while it reads and while it writes."""
    started = {}

    def before(module: Any, *_: Any) -> None:
        started[module] = time.perf_counter()

    def after(module: Any, _: Any, output: Any) -> None:
        reading = "language model, prompts" if output[0].shape[1] > 1 else "language model, replies"
        seconds["vision encoder" if module is vision else reading] += time.perf_counter() - started[module]

    vision, text = model.get_encoder(modality="image"), model.get_decoder()
    hooks = [module.register_forward_pre_hook(before) for module in (vision, text)]
    hooks += [module.register_forward_hook(after) for module in (vision, text)]
    yield
    for hook in hooks:
        hook.remove()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--pretrained", default="HuggingFaceTB/SmolVLM-256M-Instruct")
    parser.add_argument("--task", default="vpun_perhop")
    parser.add_argument("--data", help="puzzles with hops (default: the built-in set)")
    parser.add_argument("--limit", type=int, default=6, help="puzzles")
    parser.add_argument("--no_onednn", action="store_true", help="give vpun_hf the plain loop's matrix library")
    args = parser.parse_args()

    plan = make_plan(args.task, Options(data=args.data, limit=args.limit), images=True)
    generation = Generation(plan.spec.generation["max_new_tokens"])
    by_image: dict[Any, list[Request]] = {}
    for item in plan.items:
        by_image.setdefault(item.image, []).append(Request(messages(plan, item), generation))
    groups = list(by_image.values())

    ours, generating = (HfModel(args.pretrained, journal="none", share_prefix=share) for share in (True, False))
    plain = PlainLoop(ours.settings)
    warm_up = Request([{"role": "user", "content": "Hello"}], Generation(2))
    torch.backends.mkldnn.enabled = not args.no_onednn
    ours.answer([warm_up], None)
    generating.answer([warm_up], None)
    torch.backends.mkldnn.enabled = True
    plain.model.generate(**plain.processor(text="Hello", return_tensors="pt").to(plain.model.device), max_new_tokens=2)

    times: Counter[str] = Counter()
    parts: Counter[str] = Counter()
    texts = []
    for start in range(0, len(groups), 3):
        requests = [request for group in groups[start : start + 3] for request in group]
        with timed(times, "plain"):
            expected = [plain.answer(request) for request in requests]
        with timed(times, "generate"):
            generated = generating.answer(requests, None)
        with profiled(ours._load().model, parts), timed(times, "ours"):
            replies = ours.answer(requests, None)
        texts += zip(expected, (reply.text for reply in replies), (reply.text for reply in generated), strict=True)

    different = [each for each in texts if len(set(each)) > 1]
    print(f"{args.pretrained}: {len(texts)} questions about {len(groups)} images, {torch.get_num_threads()} threads")
    for clock, suffix in (("wall", ""), ("CPU", " CPU")):
        slow, fast = times[f"plain{suffix}"], times[f"ours{suffix}"]
        print(f"{clock} time: plain loop {slow:.1f} s, vpun_hf {fast:.1f} s, {slow / fast:.2f} times as fast")
        middle = times[f"generate{suffix}"]
        print(f"  through `generate`: {middle:.1f} s, {slow / middle:.2f} times as fast")
        print(f"  our decoder saves {1 - fast / middle:.0%} of that")
    print(f"identical replies: {len(texts) - len(different)} of {len(texts)}", *different, sep="\n")
    if ours.device.type == "cpu":  # Elsewhere a module returns before its work is done.
        parts["the rest"] = times["ours"] - sum(parts.values())
        print("vpun_hf's time:", "; ".join(f"{name} {part / times['ours']:.0%}" for name, part in parts.items()))
    sys.exit(bool(different))


if __name__ == "__main__":
    main()
