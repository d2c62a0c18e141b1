# Every target sets up what it needs in .venv, from the lock files in requirements/.
# Pass options on with ARGS, as in `make test ARGS="-k lobby"`.

PYTHON ?= python3
VENV := .venv
BIN := $(VENV)/bin
PIP := $(BIN)/python -m pip --quiet --disable-pip-version-check
CATALOGS := $(patsubst %.po,tgbot/i18n/%.mo,$(wildcard locales/*/LC_MESSAGES/*.po))
LOCK := uv pip compile --quiet --universal --python-version 3.11 --generate-hashes --no-header
# Many tests wait for a process or a lease, so two for each core keep the cores busy.
WORKERS ?= $(shell $(PYTHON) -c 'import os; print(min(8, 2 * os.cpu_count()))')
QUICK := $(wildcard tests/games/test_*_rules.py) tests/tables tests/screens \
	tests/reception/test_crossings.py tests/reception/test_which_table.py \
	tests/chat/test_worked_examples.py
# The tests start hundreds of Python processes, each of which would compile the bot anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: help run test quick lint catalogs screens screenshots train tournament blunders chaos bad-line flood pace soak bench lock
.NOTPARALLEL:

help: ## this list
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' Makefile

run: $(VENV)/.run $(CATALOGS) ## serve Telegram; with no token, open the playground
	@exec $(BIN)/tgbot run --or-playground

test: lint $(CATALOGS) ## lint, types and tests
	$(BIN)/pytest -n $(WORKERS) --dist loadgroup --no-loadscope-reorder $(ARGS)

quick: $(VENV)/.dev $(CATALOGS) ## style, and the tests that find the most in under a minute
	$(BIN)/ruff check .
	$(BIN)/pytest -q -n auto --maxprocesses 4 $(QUICK) $(ARGS)

lint: $(VENV)/.dev ## style, types and import layers
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	@if [ -d node_modules ] || [ -n "$$CI" ]; then npm run --silent lint; else \
		echo "Skipped: Biome and the JavaScript type check. With Node.js, npm ci installs them."; fi

catalogs: $(VENV)/.dev ## bring the translations' files up to date with the source
	$(BIN)/python -m tools.catalogs update

screens: $(VENV)/.dev $(CATALOGS) ## write a language's screens to one page, as in ARGS=fa
	$(BIN)/python -m tools.proofs $(ARGS)

screenshots: $(VENV)/.dev $(CATALOGS) ## take the README's pictures again
	$(BIN)/python -m tools.screenshots $(ARGS)

train: $(VENV)/.dev ## train High Society's hard player again
	$(BIN)/python -m tools.training $(ARGS)

tournament: $(VENV)/.dev ## measure the computer players
	$(BIN)/python -m tools.tournament $(ARGS)

blunders: $(VENV)/.dev ## see whether the review finds planted blunders
	$(BIN)/python -m tools.blunders $(ARGS)

chaos: $(VENV)/.dev $(CATALOGS) ## play many games while things break
	$(BIN)/python -m tools.chaos $(ARGS)

bad-line: $(VENV)/.dev $(CATALOGS) ## play on the live page behind a line that stalls and breaks
	$(BIN)/python -m tools.bad_line $(ARGS)

flood: $(VENV)/.dev $(CATALOGS) ## play at full speed against Telegram's limits
	$(BIN)/python -m tools.flood $(ARGS)

pace: $(VENV)/.dev $(CATALOGS) ## measure how long people wait for the bot
	$(BIN)/python -m tools.pace $(ARGS)

soak: $(VENV)/.dev $(CATALOGS) ## play for an hour, and watch the bot's memory
	$(BIN)/python -m tools.soak $(ARGS)

bench: $(VENV)/.dev $(VENV)/.bench $(CATALOGS) ## measure speed beside other stacks
	$(BIN)/python -m tools.bench $(ARGS)

lock: ## rewrite the lock files from pyproject.toml (needs uv; ARGS=--upgrade for new releases)
	$(LOCK) $(ARGS) pyproject.toml -o requirements/run.txt
	$(LOCK) $(ARGS) -c requirements/run.txt pyproject.toml --extra dev -o requirements/dev.txt
	$(LOCK) $(ARGS) -c requirements/dev.txt pyproject.toml --extra bench -o requirements/bench.txt
	$(LOCK) $(ARGS) -c requirements/dev.txt --group build -o requirements/build.txt

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || \
		{ echo "tgbot needs Python 3.11 or later. Name one, as in: make run PYTHON=python3.13"; exit 1; }
	@$(PYTHON) -m venv $(VENV) || \
		{ echo "Python's venv module is missing. On Debian or Ubuntu: apt install python3-venv"; exit 1; }

$(VENV)/.run: requirements/run.txt requirements/build.txt pyproject.toml | $(BIN)/pip
	@echo "Installing tgbot into $(VENV)"
	@$(PIP) install --require-hashes -r requirements/run.txt -r requirements/build.txt
	@$(PIP) install --no-deps --no-build-isolation --editable .
	@touch $@

$(VENV)/.dev $(VENV)/.bench: $(VENV)/.%: requirements/%.txt | $(VENV)/.run
	@echo "Installing $< into $(VENV)"
	@$(PIP) install --require-hashes -r $<
	@touch $@

$(CATALOGS): tgbot/i18n/%.mo: %.po | $(VENV)/.run
	@$(BIN)/python -m tools.catalogs compile
