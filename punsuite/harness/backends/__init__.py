"""lmms-eval chat models: `vpun_api`, `vpun_hf` and the stand-in for `llava`."""
