PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin
# These tests need more than Python, or are slow. CI runs them too, with `make test MARKERS=`.
MARKERS ?= not (browser or services or slow or consumer or install or libreoffice)

.PHONY: run test lint

run: $(VENV)/.installed-test
	$(BIN)/itembank serve --demo $(ARGS)

test: $(VENV)/.installed-test
	$(BIN)/pytest -n auto --dist worksteal -m "$(MARKERS)" $(ARGS)

lint: $(VENV)/.installed-ci
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python -m django makemigrations --check --dry-run --settings tests.settings

$(VENV)/.installed-%: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "itembank needs Python 3.11 or later: make PYTHON=python3.11")'
	test -x $(BIN)/pip || $(PYTHON) -m venv $(VENV)
	$(BIN)/pip install --quiet --editable ".[$*]"
	touch $@
