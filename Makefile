# `make demo` and `make test` do all their own set-up. Both need Python 3.11 or later.
PYTHON ?= python3
EXTRAS ?= train,dev
BIN := .venv/bin
PIP := $(BIN)/python -m pip --disable-pip-version-check --quiet

.PHONY: demo install test test-lowest simulate lint bench catalogues servers

demo: install
	$(BIN)/heatpatrol demo $(DEMO)

install: .venv/installed

test: .venv/installed-dev servers
	$(BIN)/pytest --numprocesses 4 --dist worksteal $(TEST)

# The same, with the lowest version that pyproject.toml allows of each dependency.
test-lowest: .venv/installed-dev servers
	$(BIN)/uv venv --quiet --clear --seed --python $(BIN)/python .venv-lowest
	$(BIN)/uv pip compile --quiet --python .venv-lowest --resolution lowest-direct --no-deps \
		pyproject.toml > .venv-lowest/lowest.txt
	$(BIN)/uv pip install --quiet --python .venv-lowest --constraint .venv-lowest/lowest.txt \
		--editable ".[$(EXTRAS)]"
	.venv-lowest/bin/pytest --numprocesses 4 --dist worksteal $(TEST)

# Seeded heat waves, each checked against the promises. See docs/simulator.md.
SEEDS ?= 1000
simulate: .venv/installed-dev
	OMP_NUM_THREADS=1 $(BIN)/python -m tests.support.simulator --seeds $(SEEDS) --jobs $$(nproc)

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/installed-dev servers
	@sh tests/support/debian.sh prometheus-alertmanager
	$(BIN)/python -m benchmarks.delivery

catalogues: .venv/installed-dev
	$(BIN)/python -m tests.support.catalogues

servers:
	@sh tests/support/debian.sh postgresql pgbouncer redis-server chromium fonts-noto-cjk systemd \
		libreoffice-calc-nogui

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit("heatpatrol needs Python 3.11 or later: make PYTHON=python3.11" if sys.version_info < (3, 11) else 0)'
	@$(PYTHON) -c 'import ensurepip' 2>/dev/null || sh tests/support/debian.sh python3-venv
	$(PYTHON) -m venv .venv

.venv/installed: pyproject.toml | $(BIN)/python
	@echo "Installing heatpatrol into .venv (a minute or two)"
	$(PIP) install --editable .
	@touch $@

.venv/installed-dev: pyproject.toml | $(BIN)/python
	@echo "Installing heatpatrol, PyTorch and the test tools into .venv (a few minutes)"
	$(PIP) install torch==2.13.0
	$(PIP) install --editable ".[train,dev]"
	@touch $@ .venv/installed
