task: vpun_math_category
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: MathVista, the type of each problem
  dataset: mathvista
  template: math_category.jinja
  items: punsuite.tasks.benchmarks.maths_categories
  scorers: [labels]
