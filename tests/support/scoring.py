"""A puzzle, attempts at it and a tiny classifier, for testing one scorer at a time."""

from punsuite.records import Answer, Hop, Puzzle
from punsuite.reply import ParsedReply
from punsuite.results import Sample
from punsuite.tasks.item import Item
from punsuite.tasks.scorers import Attempt

STEPS = ("The words MAN and BOARD are shown.", "The word MAN is above the word BOARD.", "That reads as man overboard.")
HOPS = (
    Hop(1, "recognition", "Which words?", (Answer("MAN and BOARD"),), STEPS[0], extra={"recognises": "text"}),
    Hop(2, "spatial", "Where is MAN?", (Answer("above", ("on top",)),), STEPS[1]),
    Hop(3, "multihop", "Which phrase?", (Answer("man overboard"),), STEPS[2]),
)
PUZZLE = Puzzle(
    "m1", (Answer("man overboard"),), hops=HOPS, references=(" ".join(STEPS),), caption="MAN is printed over BOARD."
)
BARE_PUZZLE = Puzzle("m2", (Answer("man overboard"),))


def attempt(steps=STEPS, answer="man overboard", puzzle=PUZZLE, **changes):
    item = Item.of(puzzle, **changes)
    status = "ok" if answer else "no_answer"
    response = "\n".join([*steps, f"Answer: {answer}"] if answer else steps)
    sample = Sample(
        item.id, puzzle.subject, status, response, answer, scores={"accuracy": float(answer in item.accepted)}
    )
    return Attempt(item, ParsedReply(answer, status, "test", tuple(steps)), sample)


def scored(scorer, *attempts):
    scorer.score(attempts)
    return [each.sample for each in attempts]


def tiny_bert(folder, kind="BertForSequenceClassification", **settings):
    """Save a randomly initialised BERT that spells words letter by letter, and return its path."""
    import torch
    import transformers

    letters = "abcdefghijklmnopqrstuvwxyz"
    tokens = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ".", *letters, *(f"##{letter}" for letter in letters)]
    transformers.BertTokenizer(vocab={token: index for index, token in enumerate(tokens)}).save_pretrained(folder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 16}
    config = transformers.BertConfig(vocab_size=len(tokens), initializer_range=0.5, **sizes, **settings)
    torch.manual_seed(0)
    getattr(transformers, kind)(config).save_pretrained(folder)
    return str(folder)
