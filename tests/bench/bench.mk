# `make bench` prints what docs/performance.md reports; ONLY=name,name picks some of it.
# Each programs/NAME.c is one program, built like the product and linked with it and with lib/.

BENCH_PROGRAMS := $(patsubst tests/bench/programs/%.c,$(BUILD)/bench/%, \
	$(wildcard tests/bench/programs/*.c))
MEASURED := $(COMMON) $(CORE) $(filter-out server/main.c,$(SERVER)) $(BUILD)/lessons.c \
	$(addprefix client/native/,client.c drop.c link.c network.c transfers.c trust.c) \
	$(wildcard tests/bench/lib/*.c)

PEERS := tests/bench/peers

.PHONY: bench bench-programs
bench:
	@$(MAKE) --no-print-directory tools
	@$(MAKE) --no-print-directory $(PEERS)/node_modules/.package-lock.json
	@$(MAKE) --no-print-directory all bench-programs
	@BUILD=$(BUILD) node tests/bench/run.js $(ONLY)

bench-programs: $(BENCH_PROGRAMS) $(if $(findstring sanitized,$(ONLY)),$(BUILD)/scenecast-sanitized)

$(BUILD)/bench/%: $(BUILD)/native/tests/bench/programs/%.o $(BUILD)/native/measured.a
	@mkdir -p $(@D)
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call libraries,$(SERVER_PACKAGES) libwebp)

$(PEERS)/node_modules/.package-lock.json: $(PEERS)/package-lock.json
	cd $(PEERS) && npm ci --no-audit --no-fund --loglevel=error

$(BUILD)/native/measured.a: $(call objects,native,$(MEASURED))
	@rm -f $@
	@$(AR) qcs $@ $^
