"""Running a transformers image-text model in this process. Nothing here depends on lmms-eval."""
