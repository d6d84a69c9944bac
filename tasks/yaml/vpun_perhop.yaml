task: vpun_perhop
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: One closed question for each hop
  template: perhop.jinja
  items: punsuite.tasks.items.each_hop
  prompts: none
  scorers: [probe, text]
