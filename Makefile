# make          builds the programs into build/
# make run      installs what is missing, builds, and serves SCENE
# make test     installs what is missing, then runs the linters and every test
# make bench    measures what docs/performance.md reports
# make install  copies them under PREFIX (/usr/local), within any DESTDIR
# make deb      builds Debian packages into build/deb/

MAKEFLAGS += --no-builtin-rules $(if $(filter 0,$(MAKELEVEL)),--jobs=$(shell nproc))
.DELETE_ON_ERROR:
.SECONDARY:

BUILD := build
CFLAGS ?= -O2 -g
WARNINGS := -Wall -Wextra -Wshadow -Wconversion -Wstrict-prototypes -Wno-missing-field-initializers \
	$(if $(CI),-Werror)
# Formulas read no errno and trap on nothing; saying so lets their loops vectorise.
LANGUAGE := -std=c11 -D_GNU_SOURCE -DCGLM_ALL_UNALIGNED -fno-math-errno -fno-trapping-math -I.

SERVER_PACKAGES := libwebsockets libcjson libnats libqrencode openssl zlib
IMPORT_PACKAGES := assimp libcjson libcrypto libexif libwebp stb zlib
VIEW_PACKAGES := libwebsockets libcjson openssl zlib sdl2 libpng libwebp pangocairo
system_includes = $(patsubst -I%,-isystem %,$(shell pkg-config --cflags $(1)))
libraries = $(shell pkg-config --libs $(1)) -lm -pthread
VIEW_INCLUDES = -isystem $(BUILD)/glad/include $(call system_includes,$(VIEW_PACKAGES))

# A directory's C files, at any depth.
sources = $(shell find $(1) -name '*.c')
objects = $(patsubst %.c,$(BUILD)/$(1)/%.o,$(2))

COMMON := $(call sources,common)
SERVER := $(filter-out server/import/%,$(call sources,server))
IMPORT := $(call sources,server/import) $(addprefix server/assets/,bundle.c digest.c)
CORE := $(call sources,client/core)
RENDER := $(call sources,client/render)
NATIVE := $(call sources,client/native)
LESSONS := $(sort $(wildcard scenes/*.json))

.PHONY: all run clean
all: $(BUILD)/scenecast $(BUILD)/scenecast-view $(BUILD)/scenecast-import

run:
	@tools/install-packages.sh build
	@$(MAKE) --no-print-directory all
	@$(BUILD)/scenecast $(if $(SCENE),"$(SCENE)") $(if $(DISPLAY)$(WAYLAND_DISPLAY),--window) $(ARGS)

clean:
	rm -rf $(BUILD)

# ---- Native programs

$(BUILD)/scenecast: $(call objects,native,$(COMMON) $(SERVER) $(BUILD)/lessons.c $(BUILD)/page.c)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call libraries,$(SERVER_PACKAGES))

$(BUILD)/scenecast-view: $(call objects,native,$(COMMON) $(CORE) $(RENDER) $(NATIVE) \
		$(BUILD)/shaders.c $(BUILD)/glad/src/gl.c)
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call libraries,$(VIEW_PACKAGES))

$(BUILD)/scenecast-import: $(call objects,native,$(COMMON) $(IMPORT))
	@echo "LINK $@"
	@$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(call libraries,$(IMPORT_PACKAGES)) -lmeshoptimizer

$(BUILD)/native/%.o: %.c Makefile
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(LANGUAGE) $(WARNINGS) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c -o $@ $<

GL_OBJECTS := $(call objects,native,$(RENDER) $(NATIVE) $(BUILD)/glad/src/gl.c)
$(GL_OBJECTS): INCLUDES = $(VIEW_INCLUDES)
$(GL_OBJECTS): | $(BUILD)/glad/src/gl.c
$(BUILD)/native/$(BUILD)/glad/src/gl.o: WARNINGS :=

# Debian's Python, which has the package. Without --reproducible, glad would try to download.
$(BUILD)/glad/src/gl.c:
	/usr/bin/python3 -m glad --quiet --reproducible --api gl:core=3.3 --extensions= \
		--out-path $(BUILD)/glad c

# ---- The page

WEB := $(filter-out common/host/% common/base/json_cjson.c,$(COMMON)) $(CORE) $(RENDER) \
	$(call sources,client/web) $(BUILD)/shaders.c
WEB_SCRIPTS := $(wildcard client/web/*.js)
PAGE_CODE := $(addprefix $(BUILD)/page/,page.css main.js viewer.wasm extras.wasm console.css console.js)
PAGE := $(PAGE_CODE) $(addprefix $(BUILD)/page/,index.html solo.html solo.js join.html lost.html join.css)
# A page reloads itself when the server has another.
PAGE_BUILD = $$(cat client/web/index.html $(PAGE_CODE) | cksum | cut -d' ' -f1)
EMCC := NODE_PATH=/usr/share/nodejs emcc
WEB_OPTIMISE := -Os
# A phone that only watches a plain scene downloads none of these, nor what only they call.
EXTRAS := teaching_pose teaching_compose annotations_draw web_lettering tiling_set_up \
	tiling_show_pattern wall_picture wall_turn web_set_wall pick \
	$(addprefix web_solo_,for_scene for_reel receive next due)
comma := ,
ESBUILD := esbuild --log-level=warning --minify --charset=utf8

$(BUILD)/web/%.o: %.c Makefile | $(BUILD)/web/include/cglm
	@mkdir -p $(@D)
	@echo "EMCC $<"
	@$(EMCC) $(LANGUAGE) $(WARNINGS) $(WEB_OPTIMISE) -isystem $(BUILD)/web/include -MMD -MP -c -o $@ $<

# The first picture waits for this, and it runs before the browser has optimised it.
$(BUILD)/web/client/render/pattern.o: WEB_OPTIMISE := -O3

# cglm alone: the rest of /usr/include is not for WebAssembly.
$(BUILD)/web/include/cglm:
	@mkdir -p $(@D)
	ln -sfn /usr/include/cglm $@

$(BUILD)/web/viewer.js $(BUILD)/web/viewer.wasm &: $(call objects,web,$(WEB)) client/web/imports.js
	@echo "LINK $(BUILD)/web/viewer.wasm"
	@$(EMCC) $(WEB_OPTIMISE) --no-entry --js-library client/web/imports.js -o $(BUILD)/web/viewer.js \
		$(filter %.o,$^) -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web -sFILESYSTEM=0 \
		-sMIN_WEBGL_VERSION=2 -sMAX_WEBGL_VERSION=2 -sGL_SUPPORT_AUTOMATIC_ENABLE_EXTENSIONS=0 \
		-sGL_TRACK_ERRORS=0 -sALLOW_MEMORY_GROWTH -sMALLOC=emmalloc -sTOTAL_STACK=1MB \
		-sINITIAL_MEMORY=4MB -sDYNAMIC_EXECUTION=0 -sTEXTDECODER=2 -sINCOMING_MODULE_JS_API=instantiateWasm \
		--profiling-funcs -sEXPORTED_FUNCTIONS=_malloc$(subst $() ,,$(EXTRAS:%=$(comma)_%)) \
		-sEXPORTED_RUNTIME_METHODS=UTF8ToString

$(BUILD)/page/main.js: $(WEB_SCRIPTS) $(BUILD)/web/viewer.js
	@$(ESBUILD) client/web/main.js --bundle --format=esm --external:./console.js --external:./solo.js \
		--alias:scenecast-wasm=./$(BUILD)/web/viewer.js --outfile=$@

$(BUILD)/page/console.js $(BUILD)/page/solo.js: $(WEB_SCRIPTS)
	@$(ESBUILD) client/web/$(@F) --bundle --format=esm --outfile=$@

$(BUILD)/page/%.css: client/web/%.css
	@$(ESBUILD) $< --outfile=$@

$(BUILD)/page/viewer.wasm $(BUILD)/page/extras.wasm &: $(BUILD)/web/viewer.wasm tools/split-wasm.sh
	@mkdir -p $(@D)
	@tools/split-wasm.sh $< $(BUILD)/page/viewer.wasm $(BUILD)/page/extras.wasm $(EXTRAS)

$(BUILD)/page/index.html: client/web/index.html $(PAGE_CODE)
	@sed "s/<html /<html data-build=\"$(PAGE_BUILD)\" /" $< >$@

$(BUILD)/page/join.html: client/web/join.html
	@install -D -m 644 $< $@

# The same form, saying that the code was wrong.
$(BUILD)/page/lost.html: $(BUILD)/page/join.html
	@sed 's/ hidden>/>/' $< >$@

# The same page, for a folder with no server.
$(BUILD)/page/solo.html: $(BUILD)/page/index.html
	@sed 's/<html /<html data-exported /' $< >$@

$(BUILD)/page/%.gz: $(BUILD)/page/%
	@gzip -9 -n <$< >$@

# ---- Files inside the programs

$(BUILD)/page.c: $(PAGE:=.gz) tools/embed.sh
	@tools/embed.sh embedded_page .gz $(PAGE:=.gz) >$@
	@echo "const char embedded_page_build[] = \"$(PAGE_BUILD)\";" >>$@

$(BUILD)/lessons.c: $(LESSONS) tools/embed.sh
	@mkdir -p $(@D)
	@tools/embed.sh embedded_lessons .json $(LESSONS) >$@

SHADERS := $(addprefix $(BUILD)/,$(wildcard shaders/*))
$(BUILD)/shaders.c: $(SHADERS) tools/embed.sh
	@tools/embed.sh embedded_shaders '' $(SHADERS) >$@

# Comments and indents stay out of the download; lines keep their numbers.
$(BUILD)/shaders/%: shaders/%
	@mkdir -p $(@D)
	@sed 's| *//.*||; s|^ *||' $< >$@

include packaging/packaging.mk
-include tests/tests.mk
-include $(shell find $(BUILD) -name '*.d' 2>/dev/null)
