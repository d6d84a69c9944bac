task: vpun_stepwise
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 512}
punsuite:
  description: Numbered steps, then the answer
  template: stepwise.jinja
  reply: prose
  scorers: [answer, hops, text]
