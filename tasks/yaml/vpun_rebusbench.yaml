task: vpun_rebusbench
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: RebusBench, with three examples in words
  dataset: rebusbench
  template: rebusbench.jinja
  scorers: [answer, set_f1]
