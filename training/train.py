"""Train the learned grader, and write its weights.

    python -m training.train

It runs on a CPU. One with AVX-512 VNNI is faster, and needs a C++ compiler. A stopped run goes on from
its last epoch.
"""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator, Sequence
from pathlib import Path

import torch
from safetensors.torch import save_file
from tqdm import tqdm

from punsuite.metrics.hops.learned.encoding import CLASSES, Claim, Encoded, Encoder
from punsuite.metrics.hops.learned.matcher import WEIGHTS, base_files, load_base
from punsuite.metrics.hops.learned.network import Network
from training import examples, whole_numbers
from training.examples import ALLOWED, Example, LabelledReply

Batch = list[tuple[Encoded, Sequence[str]]]

_BATCH_TOKENS = 900
_RATE, _SMALL_RATE, _WARM_UP = 1e-3, 2e-4, 0.04
_MADE_UP_SHARE, _NO_RULES_SHARE = 0.1, 0.3


def _without_rules(claim: Claim) -> Claim:
    return claim._replace(tags=tuple(tag for tag in claim.tags if not tag.startswith("rules")))


def epoch_examples(replies: Sequence[LabelledReply], fixed: Sequence[Example], seed: int) -> Iterator[Example]:
    chance = random.Random(seed)
    sound = [reply for reply in replies if set(reply.labels) == {"present"}]
    puzzles = [reply.puzzle for reply in sound]
    made_up = [
        examples.made_up(reply.puzzle, puzzles, reply.response, chance)
        for reply in chance.choices(sound, k=int(len(replies) * _MADE_UP_SHARE))
    ]
    varied = [examples.varied(reply, chance) for reply in replies]
    for (sentences, claims), labels in [*(reply.example() for reply in [*varied, *made_up]), *fixed]:
        # The rules are of less help on other sets, so the network must also do without them.
        if chance.random() < _NO_RULES_SHARE:
            claims = tuple(map(_without_rules, claims))
        yield Example((sentences, claims), labels)


def batches(encoder: Encoder, chosen: Iterator[Example], seed: int) -> list[Batch]:
    """Inputs of like length go together, so that little is padding."""
    chance, grouped = random.Random(seed), [Batch()]
    encoded = [(encoder.encode(*case), labels) for case, labels in chosen]
    for each in sorted(encoded, key=lambda each: len(each[0].tokens) + 4 * chance.random()):
        if (len(grouped[-1]) + 1) * len(each[0].tokens) > _BATCH_TOKENS and grouped[-1]:
            grouped.append([])
        grouped[-1].append(each)
    return chance.sample(grouped, len(grouped))


def loss_of(network: Network, batch: Batch) -> torch.Tensor:
    logits = network([encoded for encoded, _ in batch]).logits
    allowed = torch.tensor([[name in ALLOWED[label] for name in CLASSES] for _, labels in batch for label in labels])
    return -logits.log_softmax(-1).masked_fill(~allowed, -torch.inf).logsumexp(-1).mean()


def train(epochs: int, output: Path, checkpoint: Path) -> None:
    torch.manual_seed(0)
    encoder, network = load_base(base_files())
    if whole_numbers.is_faster_here():
        whole_numbers.convert(network)
    named = dict(network.named_parameters())
    new = [name for name in named if name.endswith(("up", "down", "tags"))]
    groups = [[named[name] for name in new], [value for name, value in named.items() if name not in new]]
    optimiser = torch.optim.AdamW([{"params": group} for group in groups], weight_decay=0.0, fused=True)
    done = 0
    if checkpoint.exists():
        done, weights, state = torch.load(checkpoint)
        network.load_state_dict(weights)
        optimiser.load_state_dict(state)

    puzzles = examples.puns()
    replies, fixed = list(examples.replies(puzzles)), [*examples.probes(puzzles), *examples.sentences(puzzles)]
    for epoch in range(done, epochs):
        steps, total = batches(encoder, epoch_examples(replies, fixed, epoch), epoch), 0.0
        for step, batch in enumerate(bar := tqdm(steps, desc=f"Epoch {epoch + 1}", mininterval=10)):
            progress = (epoch + (step + 0.5) / len(steps)) / epochs
            for group, rate in zip(optimiser.param_groups, (_RATE, _SMALL_RATE), strict=True):
                group["lr"] = rate * min(progress / _WARM_UP, 1 - progress)
            loss = loss_of(network, batch)
            loss.backward()
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimiser.step()
            optimiser.zero_grad()
            total += loss.item()
            bar.set_postfix(loss=total / (step + 1), refresh=False)
        checkpoint.parent.mkdir(parents=True, exist_ok=True)
        torch.save((epoch + 1, network.state_dict(), optimiser.state_dict()), checkpoint)
        save_file({name: value.half() for name, value in network.state_dict().items()}, output)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--epochs", type=int, default=3)
    parser.add_argument("--output", type=Path, default=WEIGHTS, help="the weights (default: those that ship)")
    parser.add_argument("--checkpoint", type=Path, default=Path("runs/training.pt"), help="delete it to start again")
    train(**vars(parser.parse_args()))
