PYTHON ?= python3
BIN := .venv/bin

.PHONY: run test lint docs check-wheel check-git benchmark

run: .venv/installed
	$(BIN)/sumcurve dashboard

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist loadfile

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/installed
	$(BIN)/python -m docs.generate

check-wheel check-git: check-%: .venv/installed-dev
	$(BIN)/python -m tests.installed $* $(EXTRAS)

benchmark: .venv/installed-benchmark
	$(BIN)/python -m benchmarks $(ARGS)

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/installed-%: requirements.txt pyproject.toml | $(BIN)/python
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
