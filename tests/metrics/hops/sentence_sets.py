"""The model-written, model-labelled sentences that the rules were developed on.

A block starts `# puzzle answer | hop type | question | answer; aliases | reference sentence`. Each line after it is a
reply, marked `+` present, `-` missing, `!` contradicted, or `~` either of the last two.
"""

from pathlib import Path

from punsuite.records import Answer, Hop, Puzzle

ALLOWED = {"+": {"present"}, "-": {"missing"}, "!": {"contradicted"}, "~": {"missing", "contradicted"}}


def one_hop_puzzle(header):
    answer, hop_type, question, answers, reference = (field.strip() for field in header.split("|"))
    value, *aliases = (form.strip() for form in answers.split(";"))
    hop = Hop(1, hop_type, question, (Answer(value, tuple(aliases)),), reference)
    return Puzzle("p", (Answer(answer),), hops=(hop,))


def blocks():
    for path in sorted((Path(__file__).parent / "sentences").glob("*.txt")):
        for block in path.read_text(encoding="utf-8").split("\n\n"):
            header, *lines = block.strip().splitlines()
            yield one_hop_puzzle(header.removeprefix("#")), [(ALLOWED[line[0]], line[2:]) for line in lines]
