PYTHON ?= python3
VENV ?= .venv
BIN := $(VENV)/bin

.PHONY: run test lint wheel reports benchmarks

run: $(VENV)/.base
	@$(BIN)/enumerator absorbing pd

test: $(VENV)/.dev
	$(BIN)/pytest --numprocesses=auto --maxprocesses=4 $(PYTEST_OPTIONS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel:
	PYTHON=$(PYTHON) sh tests/install.sh

reports: $(VENV)/.base
	$(BIN)/python -m reports.recipes

benchmarks: $(VENV)/.benchmarks
	$(BIN)/python benchmarks

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.base: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	@$(BIN)/python -m compileall -q enumerator
	@touch $@

$(VENV)/.%: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable ".[$*]"
	@$(BIN)/python -m compileall -q enumerator
	@touch $@
