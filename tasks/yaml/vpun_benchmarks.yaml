group: vpun_benchmarks
task: [vpun_puzzled, vpun_rebusbench, vpun_rebus, vpun_columbus]
metadata: {version: 1}
