task: vpun_visualpun
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: VisualPun, cartoons of English idioms
  dataset: visualpun
  template: visualpun.jinja
  headline: accuracy_lenient
