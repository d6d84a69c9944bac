# Published figures by task, on our 0 to 1 scale. `set` is the name of the data that they were measured on.
vpun_rebus:
  set: rebus
  source: REBUS (Gritsevskiy et al., 2024)
  method: They are for all 333 puzzles, with the authors' prompt and grading.
  models:
    GPT-4o: {accuracy: 0.417}
    GPT-4V: {accuracy: 0.240}
    Claude 3 Opus: {accuracy: 0.189}
    Gemini 1.5 Pro: {accuracy: 0.174}
    Gemini 1.0 Pro: {accuracy: 0.132}
    Claude 3 Sonnet: {accuracy: 0.075}
    Gemini 1.5 Flash: {accuracy: 0.060}
    Reka Core: {accuracy: 0.054}
    Claude 3 Haiku: {accuracy: 0.045}
    LLaVA-1.6-34B: {accuracy: 0.027}
    LLaVA-1.5-13B: {accuracy: 0.018}
    LLaVA-1.5-7B: {accuracy: 0.015}
    BLIP2-FLAN-T5-XXL: {accuracy: 0.009}
    CogVLM: {accuracy: 0.009}
    Qwen: {accuracy: 0.009}
    InstructBLIP: {accuracy: 0.006}

vpun_columbus:
  set: columbus
  source: COLUMBUS (Kraaijveld et al.)
  method: They are for all 1,008 puzzles, with the authors' first prompt and their verdicts.
  models:
    gpt-4o: {accuracy: 0.765}

vpun_math_reasoning:
  set: mathvista
  source: a study of visual maths reasoning (github.com/Taejas/vmr-vlm)
  method: People gave the ratings, and those with a misspelt level were dropped.
  models:
    GPT-4: {rubric: 0.697}
    Claude: {rubric: 0.647}
    Gemini: {rubric: 0.502}
    LLaVA: {rubric: 0.322}

vpun_punmemecn:
  set: punmemecn
  source: PunMemeCN (Xu et al., EMNLP 2025)
  method: They are for all 1,959 pictures, with the authors' Chinese zero-shot prompt and the picture alone.
  models:
    gpt-4o-2024-08-06: {pun_recall: 0.986, non_pun_recall: 0.357, detection_f1: 0.603}
    qwen2.5-vl-7b-instruct: {pun_recall: 0.997, non_pun_recall: 0.002, detection_f1: 0.499}
