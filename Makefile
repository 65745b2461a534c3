.PHONY: demo test check build regen regen-tools regen-check bench soak bundle release conformance test-homelab test-install

TSX := node_modules/.bin/tsx
INSTALLED := node_modules/.package-lock.json

$(INSTALLED): package-lock.json
	npm ci --ignore-scripts --no-audit --no-fund
	@touch $@

build: $(INSTALLED)
	npm run --silent build

# Asks the built server a few questions about the sample household.
demo: build
	$(TSX) scripts/demo.ts

# With TEST_HOMEBOX_URL set, runs against that Homebox, in new accounts.
test: $(INSTALLED)
	npm test -- $(ARGS)

# The linter, the type checker, the direction of imports, and whether generated files are current.
check: $(INSTALLED) regen-check
	npm run --silent lint
	npm run --silent typecheck
	$(TSX) scripts/check-imports.ts

# Reads SPEC=<file or URL>, else $HOMEBOX_URL's description, else the committed one. Then builds.
regen: $(INSTALLED)
	$(TSX) codegen/main.ts
	npm run --silent build

# The quick part of regen: only what follows from the hand-written tools.
regen-tools: $(INSTALLED)
	$(TSX) codegen/main.ts --tools

regen-check: $(INSTALLED)
	$(TSX) codegen/main.ts --check

# See docs/figures.md for PARTS, SIZES, TEST_HOMEBOX_URL and PEER.
bench: build
	$(TSX) bench/main.ts $(PARTS)

soak: build
	$(TSX) bench/soak.ts

bundle: $(INSTALLED)
	$(TSX) scripts/bundle.ts

# Fills release/ and publishes nothing: see docs/releasing.md.
release: $(INSTALLED)
	$(TSX) scripts/release.ts

# Needs Node 22 or later.
conformance: build
	$(TSX) scripts/conformance.ts

test-install: $(INSTALLED)
	$(TSX) scripts/check-install.ts

# Against the real home-lab services that are installed here: see docs/homelab.md.
test-homelab: $(INSTALLED)
	node_modules/.bin/vitest run --config tests/homelab/real/vitest.config.ts
