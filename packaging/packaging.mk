# Installing, and Debian packages. The Makefile includes this.

PREFIX ?= /usr/local
VERSION := $(shell sed -n 's/.*SCENECAST_VERSION "\(.*\)"/\1/p' common/base/version.h)
ROOT = $(DESTDIR)$(PREFIX)

.PHONY: install install-server install-view uninstall deb
install: install-server install-view

# $(call install_unit,FILE,KIND)
install_unit = install -d "$(ROOT)/lib/systemd/$(2)" && \
	sed 's|/usr/bin/|$(PREFIX)/bin/|' $(1) >"$(ROOT)/lib/systemd/$(2)/$(notdir $(1))" && \
	chmod 644 "$(ROOT)/lib/systemd/$(2)/$(notdir $(1))"

SYSTEM_UNITS := $(filter-out %@.service,$(wildcard packaging/*.service))
DOCS = $(ROOT)/share/doc/scenecast

install-server: $(BUILD)/scenecast $(BUILD)/scenecast-import
	install -D -t "$(ROOT)/bin" $^
	install -D -m 644 -t "$(ROOT)/share/man/man1" docs/man/scenecast.1
	ln -sf scenecast.1 "$(ROOT)/share/man/man1/scenecast-import.1"
	$(foreach unit,$(SYSTEM_UNITS),$(call install_unit,$(unit),system) &&) true
	install -D -m 644 -t "$(DOCS)" README.md CHANGELOG.md LICENSE
	install -D -m 644 -t "$(DOCS)/docs" docs/*.md docs/*.json
	install -D -m 644 -t "$(DOCS)/docs/images" docs/images/*
	install -D -m 644 -t "$(DOCS)/scenes" $(LESSONS)
	install -D -m 644 -t "$(DOCS)/packaging" packaging/wait.html
	install -D -m 644 -t "$(DOCS)/examples" examples/*.json
	install -D -t "$(DOCS)/examples" examples/*.sh

install-view: $(BUILD)/scenecast-view
	install -D -t "$(ROOT)/bin" $^
	install -D -m 644 -t "$(ROOT)/share/man/man1" docs/man/scenecast-view.1
	$(call install_unit,packaging/scenecast-tile@.service,user)

uninstall:
	rm -f $(foreach name,scenecast scenecast-import scenecast-view, \
		"$(ROOT)/bin/$(name)" "$(ROOT)/share/man/man1/$(name).1")
	rm -f $(SYSTEM_UNITS:packaging/%="$(ROOT)/lib/systemd/system/%") \
		"$(ROOT)/lib/systemd/user/scenecast-tile@.service"
	rm -rf "$(DOCS)"

deb:
	@tools/install-packages.sh deb
	@$(MAKE) --no-print-directory all
	@rm -rf $(BUILD)/deb
	@$(MAKE) --silent install-server PREFIX=/usr DESTDIR=$(BUILD)/deb/scenecast
	@$(MAKE) --silent install-view PREFIX=/usr DESTDIR=$(BUILD)/deb/scenecast-view
	@packaging/make-deb.sh $(BUILD)/deb/scenecast $(VERSION)
	@packaging/make-deb.sh $(BUILD)/deb/scenecast-view $(VERSION)
