# English replies are read by the rules in punsuite/parsing, so this file has no `reading`.
names: [English, eng]
tokenizer: 13a
common_words: >-
  the an is are was it its this that these of and to in at with for from by which so shows show has have there not
  be above below over under word words picture image answer like sounds together i you we they
articles: [a, an, the]
ampersand: and
# The sentences of our templates, word for word. Other languages translate them under the same keys.
instructions:
  question: This picture is a visual pun. Which word or phrase does it stand for?
  answer_only: Reply with the word or phrase only.
  short_only: Reply with a word or a short phrase only.
  letter_only: Reply with the letter of the right option only.
  explain: Explain in a few sentences how the picture makes the pun.
  end_with_answer: End with a line that starts with "Answer:" and gives the word or phrase.
  label: "Answer:"
  stepwise: >-
    Work it out in numbered steps. Say what is shown, then how it is arranged or styled, then any play on sounds or
    letters, then how these combine.
  chain: >-
    Solve it as a chain of steps, one fact in each. The type of a step is "recognition" (what is shown), "spatial" (how
    it is arranged or styled), "linguistic" (a play on sounds or letters) or "multihop" (how the steps combine).
  chain_json: >-
    Reply with one JSON object. Its key "steps" is a list of objects with the keys "type" and "text", and its key
    "answer" is the word or phrase.
  confidence: >-
    Reply with two lines. The first starts with "Answer:" and gives the word or phrase, or says "I don't know". The
    second starts with "Confidence:" and gives the chance that your answer is right, from 0% to 100%.
  caption: "You cannot see the picture, but here is a description of it:"
  describe: >-
    Describe this picture literally: every word, letter and object, with its position, size, colour and direction. Do
    not guess what it means.
  facts: "These facts about the picture are true:"
  skills: "Solving it takes these skills:"
  title: This picture was found under the title
  retry: This is try {{ round }}. Your earlier replies were wrong
  look_again: Look again, and give a different answer.
  joke_question: What is the joke in this picture?
  detect: >-
    Does this picture hold a pun? It does if its words or drawings, or the way they are set out, play on a sound or a
    second meaning to give a familiar word or phrase. Some pictures only look like puns.
  yes_or_no: Reply with yes or no only.
  follow_up: So what is your final answer?
  option_only: Reply with the letter of the option only.
  number_only: Reply with the number only.
