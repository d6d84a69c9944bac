task: vpun_fewshot
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: Worked examples with their pictures, then the puzzle
  template: explain.jinja
  items: punsuite.tasks.items.with_shots
  args: {shots: 2, seed: 0}
  reply: prose
  scorers: [answer, hops, text]
