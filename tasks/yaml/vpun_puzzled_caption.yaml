task: vpun_puzzled_caption
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: Puzzled by Puzzles, from GPT-4o's captions alone
  dataset: puzzled
  template: puzzled_caption.jinja
  items: punsuite.tasks.items.with_caption
  shows_image: false
  reply: json
  scorers: [answer, spaceless_match]
