task: vpun_fresh
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: The built-in puns redrawn from a seed
  template: answer.jinja
  dataset: "builtin:fresh:{seed}"
  args: {seed: 1}
