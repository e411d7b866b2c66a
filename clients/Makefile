# Needs Node 20 or newer, and the server's .venv (`make setup` in the root) for the schemas.
PYTHON ?= ../.venv/bin/python
BIN := typescript/node_modules/.bin
INSTALLED := typescript/node_modules/.package-lock.json
BUILD := node typescript/scripts/build.mjs $(PYTHON)

.PHONY: check setup build page format

check: setup ## Types, style and unit tests; fails if the generated types or the page are stale
	$(BUILD) --check
	$(BIN)/tsc --project typescript
	$(BIN)/tsc --project web
	$(BIN)/tsc --project web/worker
	$(BIN)/biome ci --error-on-warnings .
	$(BIN)/tsx --tsconfig web/tsconfig.json --test typescript/test/*.test.ts web/test/*.test.ts

setup: $(INSTALLED)

$(INSTALLED): typescript/package.json typescript/package-lock.json
	cd typescript && npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

build: setup ## Rewrite typescript/src/schema.ts and ../app/agentteam/web
	$(BUILD)

page: setup ## Rewrite only the page, which is quicker
	$(BUILD) --page

format: setup
	$(BIN)/biome check --write .
