task: vpun_rebus
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 1024}
punsuite:
  description: REBUS, with the answer's theme given
  dataset: rebus
  template: rebus.jinja
  items: punsuite.tasks.benchmarks.with_theme
