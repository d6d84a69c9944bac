task: vpun_puzzled_refine
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: Puzzled by Puzzles, with more tries after a wrong answer
  dataset: puzzled
  template: puzzled.jinja
  dialogue: punsuite.tasks.dialogue.refine
  args: {rounds: 3}
  reply: json
  scorers: [answer, spaceless_match, rounds]
