PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: run test lint fit

run: $(VENV)/.for-run
	$(BIN)/memlens $(ARGS)

test: $(VENV)/.for-test
	$(BIN)/pytest -n 3 --dist loadfile $(ARGS)

fit: $(VENV)/.for-fit
	$(BIN)/python -m training.fit $(ARGS)

lint: $(VENV)/.for-lint
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache

# uv installs in seconds what takes pip minutes, and a class is waiting.
$(BIN)/uv:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "MemLens needs Python 3.11 or later: make PYTHON=python3.12 ...")'
	$(PYTHON) -m venv $(VENV)
	$(BIN)/python -m pip install --quiet uv

EXTRAS_fit = [fit]
EXTRAS_test = [test]
EXTRAS_lint = [test,lint]
$(VENV)/.for-%: $(BIN)/uv pyproject.toml requirements.txt memory/requirements.txt
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python --editable '.$(EXTRAS_$*)'
	@touch $@
