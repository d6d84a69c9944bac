task: vpun_selfcaption
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 256}
punsuite:
  description: The model describes the picture, then solves from its own words alone
  template: selfcaption.jinja
  dialogue: punsuite.tasks.dialogue.describe_then_solve
