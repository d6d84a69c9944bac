task: vpun_refine
class: !function punsuite.harness.task.PunTask
metadata: {version: 1}
generation_kwargs: {max_new_tokens: 64}
punsuite:
  description: Several tries, each told that the earlier ones were wrong
  template: refine.jinja
  dialogue: punsuite.tasks.dialogue.refine
  args: {rounds: 3}
  scorers: [answer, rounds]
