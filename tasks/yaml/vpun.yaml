group: vpun
task: [vpun_answer, vpun_explain, vpun_stepwise, vpun_perhop, vpun_multihop]
metadata: {version: 1}
