task: vpun_columbus
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: COLUMBUS, a choice among four phrases
  dataset: columbus
  template: columbus.jinja
  items: punsuite.tasks.benchmarks.text_or_icon
