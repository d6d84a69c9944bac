"""How much of a reply is read, far above real use. The limit on its length is in `punsuite.limits`."""

MAX_DEPTH = 64
MAX_ANSWER_WORDS = 25
MAX_STEPS = 500
MAX_ANSWER_CHARS = 400
MAX_SENTENCE_CHARS = 2_000
