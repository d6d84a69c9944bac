task: vpun_re_bus
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Re-Bus, rebuses from the web
  dataset: re_bus
  template: re_bus.jinja
