task: vpun_skills
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: The puzzle with the skills that it needs
  template: skills.jinja
  items: punsuite.tasks.items.with_skills
  reply: prose
  scorers: [answer, hops, text]
