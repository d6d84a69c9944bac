task: vpun_puzzled
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: Puzzled by Puzzles, with no help
  dataset: puzzled
  template: puzzled.jinja
  reply: json
  scorers: [answer, spaceless_match]
