PYTHON ?= python3
PORT ?= 8000
TEST_PROCESSES ?= 2
BIN := .venv/bin
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check
PYTEST := $(BIN)/pytest --numprocesses $(TEST_PROCESSES) --dist loadgroup --no-loadscope-reorder

# The tests start Accordant some hundred times, and each start is a third faster with bytecode kept.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test test-downloads lint

run: .venv/installed
	$(BIN)/accordant serve --demo --port $(PORT)

test: .venv/installed-dev
	TEST_DATABASE=sqlite $(PYTEST)
	TEST_DATABASE=postgresql $(PYTEST)

test-downloads: .venv/installed-dev
	TEST_DATABASE=sqlite $(BIN)/pytest tests/system/downloads.py

lint: .venv/installed-dev node_modules/.package-lock.json
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	DJANGO_SETTINGS_MODULE=tests.support.settings $(BIN)/python manage.py makemigrations --check --dry-run
	npm run check

.venv/bin/activate:
	@$(PYTHON) -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else \
		"Accordant needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.12")'
	$(PYTHON) -m venv .venv

.venv/installed: requirements.txt pyproject.toml | .venv/bin/activate
	@echo "Installing Accordant and its libraries into .venv. This takes a minute or two."
	$(PIP_INSTALL) --editable .
	@touch $@

.venv/installed-dev: requirements-dev.txt requirements-dev-no-deps.txt .venv/installed
	$(PIP_INSTALL) --requirement requirements-dev.txt
	$(PIP_INSTALL) --no-deps --requirement requirements-dev-no-deps.txt
	@touch $@

node_modules/.package-lock.json: package-lock.json
	npm ci
