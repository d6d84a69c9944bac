task: vpun_math_answer
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 512}
punsuite:
  description: MathVista, the final answer
  dataset: mathvista
  template: math_answer.jinja
  items: punsuite.tasks.benchmarks.maths_answers
  scorers: [maths]
