# Each tests/unit/NAME_test.c is one cmocka program, built with ASan and UBSan. Other C files here
# are shared by all of them.

SANITIZERS := -O1 -g -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all
UNIT_TESTS := $(wildcard tests/unit/*_test.c)
UNIT_PROGRAMS := $(patsubst tests/unit/%.c,$(BUILD)/unit/%,$(UNIT_TESTS))
UNDER_TEST := $(COMMON) $(CORE) $(filter-out server/main.c,$(SERVER)) client/native/link.c client/native/governor.c \
	$(filter-out $(UNIT_TESTS),$(wildcard tests/unit/*.c)) $(BUILD)/lessons.c $(BUILD)/page.c

.PHONY: test-unit
test-unit: $(UNIT_PROGRAMS)
	@status=0; for program in $^; do $$program || status=1; done; exit $$status

$(BUILD)/unit/%: $(BUILD)/sanitized/tests/unit/%.o $(BUILD)/sanitized/product.a
	@mkdir -p $(@D)
	@$(CC) $(SANITIZERS) -o $@ $^ $(call libraries,cmocka $(SERVER_PACKAGES))

$(BUILD)/sanitized/product.a: $(call objects,sanitized,$(UNDER_TEST))
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/sanitized/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "CC $< (sanitized)"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(SANITIZERS) -MMD -MP -c -o $@ $<
