task: vpun_choice
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Multiple choice among the set's options
  template: choice.jinja
  items: punsuite.tasks.items.with_options
