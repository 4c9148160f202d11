VERSION := 0.1.0
PREFIX ?= /usr/local
BUILD ?= build
CFLAGS ?= -O2 -g
PKG_CONFIG ?= pkg-config

.DEFAULT_GOAL := all
.DELETE_ON_ERROR:

MODULES := vterm libcjson zlib libutf8proc libpcre2-8 libpng stb fontconfig harfbuzz
libs = $(shell $(PKG_CONFIG) --libs $(1))
INCLUDES := -I. $(patsubst -I%,-isystem %,$(shell $(PKG_CONFIG) --cflags $(MODULES) 2>/dev/null))
DEFINES := -D_GNU_SOURCE -D_DARWIN_C_SOURCE -D_FILE_OFFSET_BITS=64 -DTTYREEL_VERSION='"$(VERSION)"'
WARNINGS := -Wall -Wextra -Wshadow -Wformat=2 -Wstrict-prototypes -Wmissing-prototypes -Wvla
COMPILE_FLAGS = -std=c11 -ffp-contract=off -pthread $(INCLUDES) $(DEFINES) $(WARNINGS) $(CPPFLAGS)
objects = $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out %main.c,$(wildcard $(1)/*.c $(1)/*/*.c)))
CORE := $(call objects,replay) $(call objects,formats)
all: $(BUILD)/bin/reel-replay
$(BUILD)/bin/reel-replay: $(BUILD)/obj/replay/main.o $(CORE)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -o $@ $^ $(call libs,vterm libcjson zlib libutf8proc libpcre2-8) -lm
$(BUILD)/obj/%.o: %.c
	@mkdir -p $(@D)
	$(CC) $(COMPILE_FLAGS) $(CFLAGS) -MMD -MP -c $< -o $@
-include $(shell find $(BUILD)/obj -name '*.d' 2>/dev/null)
all: $(BUILD)/bin/reel-record $(BUILD)/bin/reel-ctl
$(BUILD)/bin/reel-record: $(BUILD)/obj/record/main.o $(call objects,record) $(CORE)
	$(CC) $(CFLAGS) -o $@ $^ $(call libs,vterm libcjson zlib libutf8proc libpcre2-8) -lm
$(BUILD)/bin/reel-ctl: $(BUILD)/obj/record/ctl/main.o $(call objects,record) $(CORE)
	$(CC) $(CFLAGS) -o $@ $^ $(call libs,vterm libcjson zlib libutf8proc libpcre2-8) -lm
