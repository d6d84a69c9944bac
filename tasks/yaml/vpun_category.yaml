task: vpun_category
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Which skills, or which type of problem, the puzzle involves
  template: category.jinja
  items: punsuite.tasks.items.with_labels
  prompts: first
  scorers: [labels]
  headline: label_f1
