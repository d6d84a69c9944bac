task: vpun_detect
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Whether the picture holds a pun; by default on built-in puns beside their twins
  template: detect.jinja
  items: punsuite.tasks.items.pun_or_not
  non_puns: true
  prompts: first
  expect: yes_no
  scorers: [detection]
