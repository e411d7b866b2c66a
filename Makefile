PYTHON ?= python3
BIN := .venv/bin
INSTALLED := .venv/.installed
PIP_INSTALL := $(BIN)/python -m pip install --quiet --disable-pip-version-check

.DEFAULT_GOAL := help
.PHONY: help setup semantic run test suite guardrails chaos fuzz bench lint generate verify clients check-clients lock

help: ## List the targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / {printf "  make %-12s %s\n", $$1, $$2}' $(MAKEFILE_LIST)

setup: $(INSTALLED) ## Build .venv from the locked dependencies

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.version_info >= (3, 11) or sys.exit("Python 3.11 or newer is needed: make PYTHON=python3.11")'
	$(PYTHON) -m venv .venv

$(INSTALLED): requirements.lock pyproject.toml | $(BIN)/pip
	@echo "Installing the locked dependencies into .venv"
	@$(PIP_INSTALL) --no-deps --no-compile --requirement requirements.lock
	@$(PIP_INSTALL) --no-deps --no-build-isolation --editable .
	@touch $@

semantic: setup ## Add the `semantic` extra to .venv, with which the tests run a real model
	$(PIP_INSTALL) --constraint requirements.lock --no-build-isolation --editable '.[semantic]'

run: setup ## Start the server; pass options as ARGS="--port 9000"
	@exec $(BIN)/agentteam serve $(ARGS)

test: $(if $(ARGS),,guardrails) suite ## Run the guardrails and the tests; choose some with ARGS="tests/startup -k kill"

suite: setup
	$(BIN)/pytest --numprocesses 3 --dist worksteal $(ARGS)

bench: setup ## Measure against the peers; ARGS="--help" lists the other benchmarks
	$(BIN)/python -m bench $(or $(ARGS),peers)

chaos: setup ## Kill and cut things under load; the long run is ARGS="--faults 1000 --messages 1000000"
	$(BIN)/python -m chaos run $(ARGS)

fuzz: setup ## Fuzz each parser for a minute; choose with ARGS="mentions webhook --seconds 600"
	@$(PIP_INSTALL) --constraint requirements.lock --no-build-isolation --editable '.[fuzz]'
	$(BIN)/python -m fuzz $(ARGS)

guardrails: setup ## Check the SQL; ARGS="--database-url URL" uses your own TiDB or MySQL
	@$(BIN)/python -m guardrails $(ARGS)

lint: setup ## Check style, formatting, types and the layers of imports
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-logo

generate: setup ## Rewrite generated/, the Python SDK's types and the query catalogue; list new migrations' checksums
	$(BIN)/python -m codegen
	$(BIN)/python clients/python/generate.py
	$(BIN)/python -m guardrails.catalogue
	$(BIN)/python -m guardrails.static.migrations

clients: setup ## Rebuild the TypeScript SDK's types and the page in app/agentteam/web (needs Node 20)
	$(MAKE) -C clients build

check-clients: setup ## Check the TypeScript SDK and the page; fail if either is stale (needs Node 20)
	$(MAKE) -C clients check

verify: setup ## Fail if generated/ or the Python SDK's types are stale
	$(BIN)/python -m codegen --check
	$(BIN)/python clients/python/generate.py --check

lock: | $(BIN)/pip ## Pin pyproject.toml's dependencies; ARGS=--upgrade moves the pins
	@$(PIP_INSTALL) uv
	$(BIN)/uv pip compile --quiet pyproject.toml --extra dev --universal --python-version 3.11 \
		--no-annotate --custom-compile-command "make lock" --output-file requirements.lock $(ARGS)
