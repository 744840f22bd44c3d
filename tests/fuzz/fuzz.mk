# Each tests/fuzz/NAME_fuzz.c is one libFuzzer program, built with ASan and UBSan. Other C files
# here are shared by all of them. docs/testing.md says how to run them.

FUZZ_SECONDS ?= 600
FUZZ_RUNS ?= 300
FUZZ_SANITIZERS := -O1 -gline-tables-only -fsanitize=address,undefined,float-cast-overflow \
	-fno-sanitize-recover=all
FUZZ_TARGETS := $(wildcard tests/fuzz/*_fuzz.c)
FUZZ_NAMES := $(or $(ONLY),$(patsubst tests/fuzz/%_fuzz.c,%,$(FUZZ_TARGETS)))
FUZZED := $(COMMON) $(CORE) $(filter-out server/main.c server/cli/% server/net/%,$(SERVER)) \
	server/net/site.c server/import/encode.c client/native/link.c $(BUILD)/lessons.c \
	$(filter-out $(FUZZ_TARGETS),$(wildcard tests/fuzz/*.c))

.PHONY: fuzz test-fuzz
fuzz: $(FUZZ_NAMES:%=fuzz-%)
test-fuzz: $(FUZZ_NAMES:%=test-fuzz-%)

fuzz-%: $(BUILD)/fuzz/%
	@tests/fuzz/run.sh $< corpus -max_total_time=$(FUZZ_SECONDS)

test-fuzz-%: $(BUILD)/fuzz/%
	@rm -rf $<.work/short
	@tests/fuzz/run.sh $< short -seed=1 -runs=$(FUZZ_RUNS) -reload=0

# libFuzzer finds the mutator by a weak symbol, which takes nothing from an archive.
$(FUZZ_NAMES:%=$(BUILD)/fuzz/%): $(BUILD)/fuzz/%: $(call objects,fuzz/objects,tests/fuzz/%_fuzz.c \
		tests/fuzz/mutate.c) $(BUILD)/fuzz/product.a
	@clang $(FUZZ_SANITIZERS) -fsanitize=fuzzer -o $@ $^ $(call libraries,$(SERVER_PACKAGES))

$(BUILD)/fuzz/product.a: $(call objects,fuzz/objects,$(FUZZED))
	@rm -f $@
	@$(AR) qcs $@ $^

# The harness's own branches are no guide to the product's.
$(BUILD)/fuzz/objects/%.o: FUZZ_GUIDE := -fsanitize=fuzzer-no-link
$(BUILD)/fuzz/objects/tests/%.o: FUZZ_GUIDE :=
# Tracing the comparisons in these inner loops would take half the time, and find nothing.
$(call objects,fuzz/objects,$(wildcard client/core/teach/*.c) server/compile/survey.c \
	$(addprefix common/scene/,mesh.c pick.c pose.c program.c sweep.c)): \
	FUZZ_GUIDE := -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp

$(BUILD)/fuzz/objects/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "CC $< (for fuzzing)"
	@clang $(LANGUAGE) $(WARNINGS) $(FUZZ_SANITIZERS) $(FUZZ_GUIDE) -MMD -MP -c -o $@ $<
