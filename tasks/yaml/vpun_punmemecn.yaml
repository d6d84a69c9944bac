task: vpun_punmemecn
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: PunMemeCN, Chinese pun memes told from their look-alikes
  dataset: punmemecn
  template: detect.jinja
  items: punsuite.tasks.items.pun_or_not
  non_puns: true
  prompts: first
  expect: yes_no
  scorers: [detection]
