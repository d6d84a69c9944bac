task: vpun_ladder
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: The answer, given the true hops one stage at a time
  template: ladder.jinja
  items: punsuite.tasks.interventions.ladder
  prompts: first
  contrasts:
    gain_shown: [accuracy_shown, accuracy_none]
    gain_arrangement: [accuracy_arrangement, accuracy_shown]
    gain_wordplay: [accuracy_wordplay, accuracy_arrangement]
