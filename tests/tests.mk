# Linters and tests. The Makefile includes this.

.PHONY: test tools lint format test-e2e

# One after another: the tests with real programs should have the machine to themselves.
test:
	@$(MAKE) --no-print-directory tools
	@$(MAKE) --no-print-directory all lint
	@$(MAKE) --no-print-directory test-unit
	@$(MAKE) --no-print-directory test-fuzz
	@$(MAKE) --no-print-directory test-e2e

tools:
	@tools/install-packages.sh test
	@$(MAKE) --no-print-directory node_modules/.package-lock.json

node_modules/.package-lock.json: package-lock.json
	npm ci --no-audit --no-fund

C_FILES := $(shell find client common server tests -name node_modules -prune -o -name '*.[ch]' -print)
HEADERS := $(filter %.h,$(C_FILES))
TIDIED := $(patsubst %.c,$(BUILD)/tidy/%.ok,$(filter %.c,$(C_FILES)))

lint: $(TIDIED) node_modules/.package-lock.json
	@clang-format --dry-run --Werror $(C_FILES)
	node_modules/.bin/eslint --max-warnings 0 .
	node_modules/.bin/tsc --project client/web

format:
	@clang-format -i $(C_FILES)

$(BUILD)/tidy/%.ok: %.c $(HEADERS) .clang-tidy | $(BUILD)/glad/src/gl.c $(BUILD)/web/include/cglm
	@mkdir -p $(@D)
	@echo "TIDY $<"
	@clang-tidy --quiet $< -- $(LANGUAGE) $(TIDY_FLAGS) 2>$@.log || { cat $@.log; false; }
	@touch $@

$(BUILD)/tidy/%.ok: TIDY_FLAGS = $(VIEW_INCLUDES)
$(BUILD)/tidy/client/web/%.ok: TIDY_FLAGS = $(shell $(EMCC) --cflags) -isystem $(BUILD)/web/include

# One file at a time, which Node 18 does only when told in this way.
E2E ?= $(sort $(wildcard tests/e2e/*.test.js))
test-e2e: all node_modules/.package-lock.json
	@status=0; for file in $(E2E); do \
		BUILD=$(BUILD) node --test-reporter=spec $$file || status=1; done; exit $$status

-include tests/unit/unit.mk tests/fuzz/fuzz.mk tests/bench/bench.mk

# Built only for the tests that run them.
test-e2e: $(if $(filter %/soak.test.js %/networks.test.js %/restart.test.js,$(E2E)),$(BUILD)/bench/hall)
test-e2e: $(if $(filter %/soak.test.js,$(E2E)),$(BUILD)/scenecast-sanitized)

$(BUILD)/scenecast-sanitized: $(call objects,sanitized,$(COMMON) $(SERVER) $(BUILD)/lessons.c $(BUILD)/page.c)
	@echo "LINK $@"
	@$(CC) $(SANITIZERS) -o $@ $^ $(call libraries,$(SERVER_PACKAGES))
