task: vpun_perturbed
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: The answer under crop, noise, blur and a misleading suggestion
  template: perturbed.jinja
  items: punsuite.tasks.interventions.perturbed
  prompts: first
  contrasts:
    drop_crop: [accuracy_original, accuracy_crop]
    drop_noise: [accuracy_original, accuracy_noise]
    drop_blur: [accuracy_original, accuracy_blur]
    drop_context: [accuracy_original, accuracy_context]
