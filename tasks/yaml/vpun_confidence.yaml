task: vpun_confidence
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 96}
punsuite:
  description: The answer or "I don't know", and a stated confidence
  template: confidence.jinja
  scorers: [answer, confidence]
