task: vpun_multihop
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 512}
punsuite:
  description: The whole chain of hops and the answer, as JSON
  template: multihop.jinja
  reply: json
  scorers: [answer, hops, text]
