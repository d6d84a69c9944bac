PYTHON ?= python3
BIN := .venv/bin
MODEL ?= HuggingFaceTB/SmolVLM-500M-Instruct
RUN = $(BIN)/punsuite run --model vpun_hf --model_args pretrained=$(MODEL)

.PHONY: run test lint results

run: .venv/installed
	$(RUN) --tasks vpun_choice,vpun_perhop,vpun_multihop --follow_up --limit 6 --prompts p1 --output_path runs/demo > /dev/null
	@$(BIN)/punsuite leaderboard runs/demo
	@echo "That was 6 puns. For the whole set in all five styles (hours on a CPU; it resumes if stopped):"
	@echo "  $(RUN) --output_path runs/full"

# Two workers with one thread each, so that their models do not compete for a core.
test: lint
	OMP_NUM_THREADS=1 $(BIN)/pytest --numprocesses 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# The summaries that are committed under leaderboard/results.
results: .venv/installed
	$(BIN)/punsuite sweep leaderboard/results/models.yaml --output_path runs/results
	cd runs/results && for file in */*/summary.json; do \
		mkdir -p "../../leaderboard/results/$$(dirname "$$file")" && cp "$$file" "../../leaderboard/results/$$file"; done

$(BIN)/python:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --upgrade pip

.venv/installed: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --editable .
	touch $@

.venv/installed-dev: setup.cfg | $(BIN)/python
	$(BIN)/python -m pip install --editable '.[dev]'
	touch $@ .venv/installed
