task: vpun_math_reasoning
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 1024}
punsuite:
  description: MathVista, the reasoning against people's explanations
  dataset: mathvista
  template: math_answer.jinja
  items: punsuite.tasks.benchmarks.maths_reasoning
  args: {explain: 1}
  reply: prose
  scorers: [maths, text]
  headline: bleu
