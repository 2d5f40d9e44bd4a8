PYTHON ?= python3
BIN := .venv/bin
READY := .venv/.ready
NODE_READY := web/node_modules/.ready
PEER_READY := .venv-peer/.ready
PROXY_READY := .venv-proxy/.ready
APP := api/static/index.html
# Without Node 20.19 or later, everything but the web app works.
NODE_IS_NEW := const [major, minor] = process.versions.node.split("."); process.exit(major * 100 + +minor < 2019 ? 1 : 0)
APP_IF_NODE := $(shell command -v npm >/dev/null && node -e '$(NODE_IS_NEW)' && echo $(APP))

# Read by the shell as one word, so that quotes and dollar signs in it stay text.
INTENT ?= We are a team of five with twelve months of cash. Should we build a mobile app now, or improve our web product first?
override INTENT := $(value INTENT)
export INTENT

.PHONY: run run-3b up test test-unit test-slow test-mysql test-postgresql test-servers check bench decisions lock

run: $(READY)
	@$(BIN)/roundtable run -- "$$INTENT"

# The full prompts on a real model. It downloads 6 GB once, and on two cores a talk takes ten minutes.
run-3b: $(READY)
	@ROUNDTABLE_MODEL=local ROUNDTABLE_LOCAL_MODEL=HuggingFaceTB/SmolLM3-3B $(BIN)/roundtable run $(OPTIONS) -- "$$INTENT"

up: $(READY) $(APP_IF_NODE)
	@$(BIN)/roundtable up

test: $(READY) $(APP_IF_NODE)
	$(BIN)/pytest --numprocesses 2 -m "not slow"

test-unit: $(READY)
	$(BIN)/pytest --quiet --numprocesses 2 -m "not process and not slow"

test-slow: $(READY)
	$(BIN)/pytest --numprocesses 2 -m "slow and not servers" $(OPTIONS)

# Each starts its own server, so `mysqld` or PostgreSQL must be installed.
test-mysql test-postgresql: test-%: $(READY)
	$(BIN)/pytest --database $* -m "database and not slow" $(OPTIONS)

# Needs `ollama` on PATH.
test-servers: $(READY) $(PROXY_READY)
	$(BIN)/pytest -m servers

check: $(READY) $(NODE_READY)
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --quiet tests/docs
	$(BIN)/python -m api.openapi > web/openapi.json
	cd web && npm run --silent types && npm run --silent check

bench: $(READY) $(PEER_READY)
	$(BIN)/python -m benchmarks.performance $(PART)

# Scores a roundtable against one call, on the model that is set. It spends that model's tokens.
decisions: $(READY)
	$(BIN)/python -m benchmarks.quality.decisions $(OPTIONS)

lock: $(BIN)/uv
	$(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-header --no-annotate \
		pyproject.toml --group dev --output-file requirements.lock

$(NODE_READY): web/package-lock.json
	cd web && npm ci --ignore-scripts
	@touch $@

$(APP): $(NODE_READY) web/index.html web/vite.config.ts $(shell find web/src -type f ! -name schema.d.ts)
	cd web && npm run --silent build

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet uv

# uv does not read pip's settings, so a mirror set there is handed on.
# Without compiled bytecode every start would take several seconds longer.
INSTALL = mirror=$${PIP_INDEX_URL:-$$($(BIN)/python -m pip config get global.index-url 2>/dev/null)}; \
	$(BIN)/uv pip install --quiet --compile-bytecode $${mirror:+--default-index "$$mirror"}

$(READY): pyproject.toml requirements.lock | $(BIN)/uv
	$(INSTALL) --python $(BIN)/python --requirement requirements.lock --editable .
	@touch $@

$(PEER_READY): benchmarks/performance/peer/requirements.txt | $(BIN)/uv
	$(PYTHON) -m venv --without-pip $(@D)
	$(INSTALL) --python $(@D)/bin/python --requirement $<
	@touch $@

$(PROXY_READY): | $(BIN)/uv
	$(PYTHON) -m venv --without-pip $(@D)
	$(INSTALL) --python $(@D)/bin/python "litellm[proxy]"
	@touch $@
