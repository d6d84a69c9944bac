task: vpun_puzzled_skills
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: Puzzled by Puzzles, told the skills that each puzzle needs
  dataset: puzzled
  template: puzzled_skills.jinja
  items: punsuite.tasks.items.with_skills
  reply: json
  scorers: [answer, spaceless_match]
