task: vpun_re_bus_redrawn
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Re-Bus, redrawn with distracting backgrounds
  dataset: re_bus_redrawn
  template: re_bus.jinja
