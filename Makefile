VERSION := 0.3.0

PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config
OBJCOPY ?= objcopy
LDCONFIG ?= /sbin/ldconfig
# Debian's python3-* packages belong to the system's interpreter.
PYTHON ?= $(firstword $(wildcard /usr/bin/python3) python3)

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:
.PHONY: all needs setup dev-packages setup-dev demo pictures check-pictures test test-programs lint quick-lint format \
	bench fuzz install install-library uninstall dist deb portable test-portable test-aarch64 clean

# ---- Packages

# Each library as pkg-config module:Debian package.
CORE_LIBS := vterm:libvterm-dev libcjson:libcjson-dev zlib:zlib1g-dev \
	libutf8proc:libutf8proc-dev libpcre2-8:libpcre2-dev libzstd:libzstd-dev nettle:nettle-dev \
	minizip:libminizip-dev
PICTURE_LIBS := libpng:libpng-dev fontconfig:libfontconfig-dev harfbuzz:libharfbuzz-dev \
	fribidi:libfribidi-dev libjpeg:libjpeg-dev
ADAPTER_LIBS := lua5.4:liblua5.4-dev
WEB_LIBS := libmicrohttpd:libmicrohttpd-dev
DEMO_LIBS := libcmark:libcmark-dev yaml-0.1:libyaml-dev
ALL_LIBS := $(CORE_LIBS) $(PICTURE_LIBS) $(ADAPTER_LIBS) $(WEB_LIBS) $(DEMO_LIBS)
modules = $(foreach pair,$(1),$(firstword $(subst :, ,$(pair))))
packages = $(foreach pair,$(1),$(lastword $(subst :, ,$(pair))))

PACKAGES := gcc libc6-dev pkg-config libgif-dev libstb-dev fonts-jetbrains-mono fonts-dejavu-core \
	fonts-font-awesome fonts-noto-color-emoji $(call packages,$(ALL_LIBS))
DEV_PACKAGES := libcmocka-dev libbsd-dev python3-pytest python3-pytest-xdist python3-pil asciinema gifsicle librsvg2-bin tmux vim \
	less ffmpeg fonts-noto-cjk mandoc clang clang-format clang-tidy \
	shellcheck flake8 mypy procps time dialog nano zsh fish zsh-autosuggestions ttyrec bsdutils zstd \
	fzf gdb openssh-client gnome-keyring libsecret-tools dbus chafa libsixel-bin gnuplot-nox \
	locales htop sqlite3 busybox cmark direnv libvte-2.91-common e2fsprogs fonts-noto-core python3-fonttools lua-check python3-venv dpkg-dev lintian patchelf

# Node.js from elsewhere brings its own, and conflicts with the package.
DEV_PACKAGES += $(if $(shell command -v npm 2>/dev/null),,npm)
# Ubuntu has Chromium and Firefox only as snaps; the browser tests are skipped without them.
DEV_PACKAGES += $(if $(shell grep -s '^ID=debian' /etc/os-release),chromium-headless-shell firefox-esr \
	webkit2gtk-driver xvfb xauth)
# Debian has starship from 13 on; before that it comes from conda-forge, if micromamba is there.
DEV_PACKAGES += $(if $(shell grep -s '=trixie' /etc/os-release),starship)
# Ubuntu 22.04 has libFuzzer inside its clang package.
DEV_PACKAGES += $(if $(shell grep -s '=jammy' /etc/os-release),,libclang-rt-dev)

# Installing it starts a server, so only .ci/run asks for it. Without it, the tests through ssh are skipped.
DEV_PACKAGES += $(if $(WITH_SSHD),openssh-server)

APT := $(if $(filter 0,$(shell id -u)),,sudo) env DEBIAN_FRONTEND=noninteractive apt-get
define install_packages
	@present=$$(dpkg-query -Wf '$${db:Status-Status} $${Package}\n' $(1) 2>/dev/null | sed -n 's/^installed //p'); \
	missing=$$(printf '%s\n' $(1) | grep -vxF "$$present"); \
	[ -z "$$missing" ] || { $(APT) update && $(APT) install -y --no-install-recommends $$missing; }
endef

setup:
	$(call install_packages,$(PACKAGES))

dev-packages: setup
	$(call install_packages,$(DEV_PACKAGES))

setup-dev: dev-packages
	@$(MAKE) --no-print-directory $(CLIENTS)/installed

# What only the checks run: others' clients of our protocols, a browser's driver, and linters.
CLIENTS := build/clients
$(CLIENTS)/installed: tests/support/clients/requirements.txt Makefile
	$(PYTHON) -m venv $(CLIENTS)
	$(CLIENTS)/bin/pip install --quiet --no-compile --requirement $<
	npm install --silent --prefix $(CLIENTS) vscode-jsonrpc@8.2.1 eslint@9.39.1 @eslint/js@9.39.1 \
	    typescript@5.9.3 prettier@3.6.2 axe-core@4.10.3 @clack/prompts@0.11.0 @inquirer/prompts@7.8.6
	if command -v micromamba >/dev/null; then \
	    micromamba create --quiet --yes --prefix $(abspath $(CLIENTS))/starship --channel conda-forge starship; fi
	touch $@

# ---- Flags. They are worked out on first use, so that `make setup demo` sees what setup installed.

SYSTEM := $(shell uname -s)
IS_MACOS := $(filter Darwin,$(SYSTEM))
once = $(eval $(1) := $(2))$($(1))
FONT_ROOTS := /usr/share/fonts /usr/local/share/fonts $(HOME)/.local/share/fonts $(HOME)/Library/Fonts
font_dir = $(shell find $(FONT_ROOTS) -name $(1) 2>/dev/null | sort | sed 's,/[^/]*$$,,;q')
JETBRAINS_DIR ?= $(call once,JETBRAINS_DIR,$(call font_dir,'JetBrainsMono-Regular.[ot]tf'))
JETBRAINS_TYPE = $(if $(wildcard $(JETBRAINS_DIR)/JetBrainsMono-Regular.ttf),ttf,otf)
DEJAVU_DIR ?= $(call once,DEJAVU_DIR,$(call font_dir,DejaVuSansMono.ttf))
AWESOME_DIR ?= $(call once,AWESOME_DIR,$(call font_dir,fontawesome-webfont.ttf))
INCLUDES = $(call once,INCLUDES,$(patsubst -I%,-isystem %, \
	$(shell $(PKG_CONFIG) --cflags $(call modules,$(ALL_LIBS)) \
		2>/dev/null; $(PKG_CONFIG) --cflags stb 2>/dev/null)))
link = $(shell $(PKG_CONFIG) --libs $(call modules,$(1)))

WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
# No fused multiply-add: a picture has the same bytes on every machine.
# The same objects go into the tools and the shared library.
COMPILE = -std=c11 -ffp-contract=off -fPIC -fvisibility=hidden -pthread -I. $(INCLUDES) $(WARNINGS) $(CPPFLAGS) $(EXTRA_FLAGS) \
	-D_GNU_SOURCE -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -DTTYREEL_VERSION='"$(VERSION)"' \
	-DJETBRAINS_DIR='"$(JETBRAINS_DIR)"' -DDEJAVU_DIR='"$(DEJAVU_DIR)"' \
	-DAWESOME_DIR='"$(AWESOME_DIR)"' -DJETBRAINS_TYPE='"$(JETBRAINS_TYPE)"'
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -pthread -o $@ $(filter %.o %.a,$^) $(LIBS) \
	$(call link,$(CORE_LIBS)) -lm $(if $(IS_MACOS),-liconv)

needs: | $(filter setup setup-dev,$(MAKECMDGOALS))
	@missing=; \
	command -v $(firstword $(CC)) >/dev/null || missing=" gcc"; \
	command -v $(PKG_CONFIG) >/dev/null || missing="$$missing pkg-config"; \
	for pair in $(ALL_LIBS); do \
	    $(PKG_CONFIG) --exists $${pair%:*} 2>/dev/null || missing="$$missing $${pair#*:}"; done; \
	for pair in gif_lib.h:libgif-dev stb_truetype.h:libstb-dev; do \
	    $(CC) $(INCLUDES) $(CPPFLAGS) -include $${pair%:*} -E -xc /dev/null >/dev/null 2>&1 || \
	    missing="$$missing $${pair#*:}"; done; \
	[ -f "$(JETBRAINS_DIR)/JetBrainsMono-Regular.$(JETBRAINS_TYPE)" ] || missing="$$missing fonts-jetbrains-mono"; \
	[ -f "$(DEJAVU_DIR)/DejaVuSansMono.ttf" ] || missing="$$missing fonts-dejavu-core"; \
	[ -f "$(AWESOME_DIR)/fontawesome-webfont.ttf" ] || missing="$$missing fonts-font-awesome"; \
	[ -z "$$missing" ] || { echo "Missing packages:$$missing" >&2; \
	    echo "Run 'make setup' on Debian or Ubuntu; for others see docs/install.md." >&2; exit 1; }

# ---- The tools

FOLDERS := export snap record replay formats
TOOLS := record replay snap export ctl demo web
PROGRAMS := $(TOOLS:%=$(BUILD)/bin/reel-%)
sources = $(sort $(wildcard $(foreach folder,$(1),$(folder)/*.c $(folder)/*/*.c)))
OTHER_SYSTEMS := $(if $(filter Linux,$(SYSTEM)),formats/os/portable.c,formats/os/linux%)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %_main.c $(OTHER_SYSTEMS),$(call sources,$(1))))
archives = $(1:%=$(BUILD)/lib/%.a)

# It needs a linker for ELF.
SONAME := libttyreel.so.0
LIBRARIES := $(if $(IS_MACOS),,$(BUILD)/lib/$(SONAME) $(BUILD)/lib/libttyreel.a)

all: $(PROGRAMS) $(LIBRARIES)

# The compiler does not list the files that an object links in, so awk adds them.
$(BUILD)/obj/%.o: %.c Makefile | needs
	@mkdir -p $(@D)
	@echo "CC $<"
	@$(CC) $(COMPILE) $(CFLAGS) -MMD -MP -c $< -o $@
	@awk -F'"' '/^LINK_FILE[^ ]* "/ { print "$@: " $$2; print $$2 ":" }' $< >>$(@:.o=.d)

# An index suits only the code that wrote it.
INDEXING := $(call sources,replay formats) $(wildcard replay/*.h replay/*/*.h formats/*.h formats/*/*.h)
$(BUILD)/obj/replay/index/stored_index.o: $(INDEXING)
$(BUILD)/obj/replay/index/stored_index.o tidy/replay/index/stored_index.c: \
	EXTRA_FLAGS = -DREPLAY_CHECKSUM='"$(shell cat $(sort $(INDEXING)) | cksum)"'

$(foreach folder,$(FOLDERS),$(eval $(BUILD)/lib/$(folder).a: $(call objects,$(folder))))
$(call archives,$(FOLDERS)):
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

$(BUILD)/bin/reel-record: $(BUILD)/obj/record/cli/record_main.o $(call archives,record replay formats)
$(BUILD)/bin/reel-ctl: $(BUILD)/obj/record/cli/ctl_main.o $(call archives,record replay formats)
$(BUILD)/bin/reel-replay: $(BUILD)/obj/replay/cli/replay_main.o $(call archives,replay formats)
$(BUILD)/bin/reel-snap: $(BUILD)/obj/snap/cli/snap_main.o $(call archives,snap record replay formats)
$(BUILD)/bin/reel-export $(BUILD)/bin/reel-demo $(BUILD)/bin/reel-web: \
	$(BUILD)/bin/reel-%: $(BUILD)/obj/export/cli/%_main.o $(call archives,$(FOLDERS))
$(BUILD)/bin/reel-record $(BUILD)/bin/reel-ctl: LIBS = $(call link,$(ADAPTER_LIBS))
$(BUILD)/bin/reel-replay: LIBS = $(call link,$(ADAPTER_LIBS))
$(BUILD)/bin/reel-snap: LIBS = $(call link,$(PICTURE_LIBS) $(ADAPTER_LIBS)) -lgif
$(BUILD)/bin/reel-export: LIBS = $(call link,$(PICTURE_LIBS)) -lgif
$(BUILD)/bin/reel-web: LIBS = $(call link,$(PICTURE_LIBS) $(ADAPTER_LIBS) $(WEB_LIBS)) -lgif
$(BUILD)/bin/reel-demo: LIBS = $(call link,$(PICTURE_LIBS) $(ADAPTER_LIBS) $(DEMO_LIBS)) -lgif
$(PROGRAMS):
	@mkdir -p $(@D)
	@echo "LD $@"
	@$(LINK)

# ---- The library

LIBRARY_LIBS := $(CORE_LIBS) $(PICTURE_LIBS) $(ADAPTER_LIBS)

# Both kinds are made of one object, in which only the header's names are global.
$(BUILD)/obj/libttyreel.o: $(call objects,export/library) $(call archives,snap record replay formats)
	@$(CC) -r -nostdlib -o $@ $^
	@$(OBJCOPY) --wildcard --keep-global-symbol='ttyreel_*' $@

$(BUILD)/lib/libttyreel.a: $(BUILD)/obj/libttyreel.o
	@rm -f $@
	@$(AR) qcs $@ $^

# A thread's last error is freed by the library's code, which must therefore stay loaded.
$(BUILD)/lib/$(SONAME): LIBS = -shared -Wl,-soname,$(SONAME),-z,nodelete \
	$(call link,$(PICTURE_LIBS) $(ADAPTER_LIBS)) -lgif
$(BUILD)/lib/$(SONAME): $(BUILD)/obj/libttyreel.o
	@echo "LD $@"
	@$(LINK)

-include $(wildcard $(BUILD)/obj/*/*.d $(BUILD)/obj/*/*/*.d)

# ---- Pictures

WITH_TOOLS = PATH="$(abspath $(BUILD)/bin):$$PATH"

demo: all
	@$(WITH_TOOLS) docs/pictures/demo.sh $(BUILD)/demo

# The README's pictures ask about the recording that build.reel makes.
pictures: all
	@$(WITH_TOOLS) reel-demo docs/pictures/build.reel
	@$(WITH_TOOLS) reel-demo README.md docs/gallery.md
	@$(WITH_TOOLS) docs/pictures/page.sh docs/pictures

check-pictures: all
	@$(WITH_TOOLS) reel-demo --check docs/pictures/build.reel
	@$(WITH_TOOLS) reel-demo --check-content README.md

# ---- Checks

UNIT_TESTS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/unit/*.c))
FUZZERS := $(patsubst %.c,$(BUILD)/%,$(wildcard tests/fuzz/*.c))
C_FILES := $(call sources,$(FOLDERS) tests docs)
H_FILES := $(wildcard $(foreach folder,$(FOLDERS) tests,$(folder)/*.h $(folder)/*/*.h))
WEB_FILES := $(wildcard export/html/page/* export/web/*.js export/web/*.css snap/html/*.css \
	tests/*.cjs tests/support/clients/*.cjs)
NODE_TOOLS := $(CLIENTS)/node_modules/.bin
# For clang. Before version 20, it calls the end of an empty array, NULL + 0, an overflow.
SANITIZE := -O1 -g1 -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize=pointer-overflow -fno-sanitize-recover=all

$(UNIT_TESTS): LIBS = $(call link,$(PICTURE_LIBS) $(ADAPTER_LIBS) cmocka) -lgif
$(FUZZERS): LIBS = $(call link,$(PICTURE_LIBS) $(ADAPTER_LIBS) $(DEMO_LIBS)) -lgif -fsanitize=fuzzer
$(UNIT_TESTS) $(FUZZERS): $(BUILD)/%: $(BUILD)/obj/%.o $(call archives,$(FOLDERS))

# Two tools as macOS gets them, with a poll like its own. Linux has its getpeereid in libbsd.
MACOS_TOOLS := $(BUILD)/tests/macos/reel-record $(BUILD)/tests/macos/reel-ctl
AS_ON_MACOS := -include bsd/unistd.h -DAS_ON_MACOS
$(BUILD)/tests/macos/os.o tidy/formats/os/portable.c: EXTRA_FLAGS = $(AS_ON_MACOS)
$(BUILD)/tests/macos/os.o: formats/os/portable.c formats/os/os.h Makefile | needs
	@mkdir -p $(@D)
	@$(CC) $(COMPILE) $(CFLAGS) -U_FORTIFY_SOURCE -c $< -o $@
$(MACOS_TOOLS): LIBS = $(call link,$(ADAPTER_LIBS) libbsd) -Wl,--wrap=poll
$(MACOS_TOOLS): $(BUILD)/tests/macos/reel-%: $(BUILD)/obj/record/cli/%_main.o $(BUILD)/tests/macos/os.o \
	$(BUILD)/obj/tests/support/macos_poll.o $(call archives,record replay formats)

$(UNIT_TESTS) $(FUZZERS) $(MACOS_TOOLS):
	@mkdir -p $(@D)
	@$(LINK)

CORES = $(shell getconf _NPROCESSORS_ONLN)
test-programs: all $(UNIT_TESTS) $(MACOS_TOOLS)

TESTS ?= tests
TESTS_A_CORE ?= 4
# Several processes a core, as most tests wait for a program most of the time.
test: | needs
	@$(MAKE) --no-print-directory $(if $(filter -j%,$(MAKEFLAGS)),,-j$(CORES)) test-programs
	@TTYREEL_BUILD="$(abspath $(BUILD))" $(PYTHON) -m pytest -c tests/pytest.ini $(TESTS) \
	    -n $$(($(TESTS_A_CORE) * $(CORES))) $(TEST_FLAGS)

# At its default depth, the analyzer takes three times as long.
ANALYZER_DEPTH := -Xclang -analyzer-config -Xclang max-nodes=50000 -Xclang -analyzer-max-loop -Xclang 3
# report.c is the faulty program whose build fails in the README.
TIDY := $(filter-out tidy/docs/pictures/report.c,$(C_FILES:%=tidy/%))
.PHONY: $(TIDY)
$(TIDY): tidy/%: | needs
	@report=$$(clang-tidy --quiet $* -- $(COMPILE) $(ANALYZER_DEPTH) 2>&1) || \
	    { echo "$$report"; exit 1; }

# The example includes the header by its installed name.
tidy/docs/examples/why.c: EXTRA_FLAGS = -I$(BUILD)/include
tidy/docs/examples/why.c: $(BUILD)/include/ttyreel/ttyreel.h
$(BUILD)/include/ttyreel/ttyreel.h: export/library/ttyreel.h
	@mkdir -p $(@D)
	@cp $< $@

lint: quick-lint $(TIDY)
quick-lint:
	@clang-format --dry-run --Werror $(C_FILES) $(H_FILES)
	shellcheck .ci/run docs/pictures/*.sh tests/*/*.sh .packaging/*.sh record/*/*.bash record/*/*.sh
	$(NODE_TOOLS)/prettier --log-level warn --print-width 120 --check $(WEB_FILES)
	NODE_PATH=$(CLIENTS)/node_modules $(NODE_TOOLS)/eslint --config tests/eslint.config.cjs export tests
	$(NODE_TOOLS)/tsc --project export
	luacheck --quiet --std lua54 replay/adapter
	for file in record/*/*.zsh; do zsh -n $$file || exit; done
	for file in record/*/*.fish; do fish --no-execute $$file || exit; done
	fish_indent --check record/*/*.fish
	$(PYTHON) -m flake8 tests docs
	MYPYPATH=tests/support $(PYTHON) -m mypy --strict --cache-dir=$(BUILD)/mypy tests/bench docs/examples
	mandoc -Tlint -Wwarning $(MANUALS)

format:
	@clang-format -i $(C_FILES) $(H_FILES)
	$(NODE_TOOLS)/prettier --log-level warn --print-width 120 --write $(WEB_FILES)

bench: all
	@$(WITH_TOOLS) $(PYTHON) -B tests/bench/bench.py $(BUILD)/bench $(BENCH_FLAGS) $(BENCH_CASTS)

FUZZ_SECONDS ?= 600
FUZZ_TARGETS ?= $(notdir $(FUZZERS))
FUZZ_BUILD ?= $(BUILD)/fuzz
fuzz:
	@$(MAKE) --no-print-directory BUILD=$(FUZZ_BUILD) CC=clang CFLAGS='$(SANITIZE)' \
	    $(FUZZ_TARGETS:%=$(FUZZ_BUILD)/tests/fuzz/%)
	@tests/fuzz/run.sh $(FUZZ_BUILD) $(FUZZ_SECONDS) $(FUZZ_TARGETS)

# ---- Installing

MANUALS := $(wildcard */reel-*.1 */*/reel-*.1)
LICENCES := LICENSE $(wildcard docs/licenses/*)
LIBDIR ?= $(PREFIX)/lib
LIB_DIR = $(DESTDIR)$(LIBDIR)
INCLUDE_DIR = $(DESTDIR)$(PREFIX)/include/ttyreel
BIN_DIR = $(DESTDIR)$(PREFIX)/bin
MAN_DIR = $(DESTDIR)$(PREFIX)/share/man/man1
DOC_DIR = $(DESTDIR)$(PREFIX)/share/doc/ttyreel
BASH_DIR = $(DESTDIR)$(PREFIX)/share/bash-completion/completions
FISH_DIR = $(DESTDIR)$(PREFIX)/share/fish/vendor_completions.d
ZSH_FOLDER ?= site-functions
ZSH_DIR = $(DESTDIR)$(PREFIX)/share/zsh/$(ZSH_FOLDER)

install-library: $(LIBRARIES)
	install -d "$(LIB_DIR)/pkgconfig" "$(INCLUDE_DIR)"
	install -m 644 export/library/ttyreel.h "$(INCLUDE_DIR)"
	install -m 644 $(LIBRARIES) "$(LIB_DIR)"
	ln -sf $(SONAME) "$(LIB_DIR)/libttyreel.so"
	sed -e 's|@PREFIX@|$(PREFIX)|' -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@VERSION@|$(VERSION)|' \
	    -e 's|@LIBS@|$(call link,$(LIBRARY_LIBS))|' export/library/ttyreel.pc.in >"$(LIB_DIR)/pkgconfig/ttyreel.pc"
	$(if $(DESTDIR),,[ ! -w /etc/ld.so.cache ] || $(LDCONFIG))

install: all $(if $(LIBRARIES),install-library)
	install -d "$(BIN_DIR)" "$(MAN_DIR)" "$(DOC_DIR)" "$(BASH_DIR)" "$(FISH_DIR)" "$(ZSH_DIR)"
	install -m 755 $(PROGRAMS) "$(BIN_DIR)"
	install -m 644 $(MANUALS) "$(MAN_DIR)"
	install -m 644 $(LICENCES) "$(DOC_DIR)"
	install -m 644 record/cli/completion.zsh "$(ZSH_DIR)/_ttyreel"
	for tool in $(TOOLS); do \
	    install -m 644 record/cli/completion.bash "$(BASH_DIR)/reel-$$tool" && \
	    install -m 644 record/cli/completion.fish "$(FISH_DIR)/reel-$$tool.fish" || exit; done

uninstall:
	rm -f "$(LIB_DIR)"/libttyreel.* "$(LIB_DIR)/pkgconfig/ttyreel.pc" "$(INCLUDE_DIR)/ttyreel.h"
	[ ! -d "$(INCLUDE_DIR)" ] || rmdir "$(INCLUDE_DIR)"
	rm -f "$(ZSH_DIR)/_ttyreel" $(TOOLS:%="$(BASH_DIR)/reel-%") $(TOOLS:%="$(FISH_DIR)/reel-%.fish")
	rm -f $(foreach file,$(notdir $(PROGRAMS)),"$(BIN_DIR)/$(file)")
	rm -f $(foreach file,$(notdir $(MANUALS)),"$(MAN_DIR)/$(file)")
	rm -f $(foreach file,$(notdir $(LICENCES)),"$(DOC_DIR)/$(file)")
	[ ! -d "$(DOC_DIR)" ] || rmdir "$(DOC_DIR)" || true

DIST := ttyreel-$(VERSION)
DIST_DIR ?= .
dist:
	rm -rf $(BUILD)/$(DIST)
	mkdir -p $(BUILD)/$(DIST)
	cp -R $(FOLDERS) tests docs Makefile README.md LICENSE .ci .packaging .clang-format .clang-tidy .flake8 \
	    $(BUILD)/$(DIST)
	tar -C $(BUILD) --exclude=__pycache__ -czf $(DIST_DIR)/$(DIST).tar.gz $(DIST)
	rm -rf $(BUILD)/$(DIST)

deb: all
	rm -rf $(BUILD)/deb
	$(MAKE) --no-print-directory install DESTDIR=$(BUILD)/deb/debian/ttyreel PREFIX=/usr \
	    LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH) ZSH_FOLDER=vendor-completions
	.packaging/deb.sh $(BUILD)/deb $(VERSION) $(DIST_DIR)

PORTABLE = $(DIST)-linux-$(shell uname -m)
portable: all
	$(call install_packages,patchelf)
	rm -rf $(BUILD)/$(PORTABLE)
	@$(MAKE) -s install DESTDIR=$(BUILD)/$(PORTABLE) PREFIX= LIBDIR=/lib
	.packaging/portable.sh $(BUILD)/$(PORTABLE) $(DIST_DIR)

test-portable: portable
	$(call install_packages,debootstrap)
	tests/project/in_bare_chroots.sh $(DIST_DIR)/$(PORTABLE).tar.gz $(BUILD)/chroots

test-aarch64:
	$(call install_packages,mmdebstrap gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user)
	tests/project/on_aarch64.sh $(BUILD)/aarch64 gcc libc6-dev libgif-dev libstb-dev libcmocka-dev \
	    libbsd-dev $(call packages,$(ALL_LIBS))

clean:
	rm -rf $(BUILD) $(DIST).tar.gz $(PORTABLE).tar.gz
