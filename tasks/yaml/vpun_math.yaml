group: vpun_math
task: [vpun_math_category, vpun_math_answer, vpun_math_reasoning]
metadata: {version: 1}
