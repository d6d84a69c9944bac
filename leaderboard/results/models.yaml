# `make results` runs this sweep and copies its summaries into this folder.
tasks: [vpun_answer, vpun_perhop, vpun_multihop]
subset: mini
prompts: [p1]
models:
  - name: SmolVLM-256M
    model: vpun_hf
    model_args: {pretrained: HuggingFaceTB/SmolVLM-256M-Instruct, device: cpu}
    family: SmolVLM
    size: 256M
  - name: SmolVLM-500M
    model: vpun_hf
    model_args: {pretrained: HuggingFaceTB/SmolVLM-500M-Instruct, device: cpu}
    family: SmolVLM
    size: 500M
