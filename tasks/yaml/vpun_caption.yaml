task: vpun_caption
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: The set's caption in place of the picture
  template: caption.jinja
  items: punsuite.tasks.items.with_caption
  shows_image: false
