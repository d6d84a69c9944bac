task: vpun_explain
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 384}
punsuite:
  description: A short explanation, then the answer
  template: explain.jinja
  reply: prose
  scorers: [answer, hops, text]
