task: vpun_noimage
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: The question without the picture, as a control
  template: answer.jinja
  shows_image: false
