task: vpun_twins
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Built-in puns changed so that the pun breaks; the old answer is a guess
  template: answer.jinja
  dataset: "builtin:twins"
  scorers: [guess]
  headline: guess_rate
  higher_is_better: false
