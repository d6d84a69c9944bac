task: vpun_puzzled_oneshot
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: Puzzled by Puzzles, after puzzle 1 as a worked example
  dataset: puzzled
  template: puzzled.jinja
  items: punsuite.tasks.benchmarks.after_one_example
  args:
    example: "1"
    example_reasoning: The digit 1 stands four times inside the words MY LIFE, and "four ones" sounds like "for once".
  reply: json
  scorers: [answer, spaceless_match]
