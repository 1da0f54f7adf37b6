# Tests and lints on the host. A firmware needs none of this: it compiles src/*.c.
ROOT := $(abspath ../..)
BUILD ?= $(ROOT)/target/firmware-c
AGENTS_PYTHON ?= $(ROOT)/target/test-tools/agents/bin/python
CC = gcc
CXX = g++

# `make -C` changes the folder, so relative paths are taken from the repository's root.
from_root = $(if $(filter /%,$1),$1,$(ROOT)/$1)
program = $(if $(findstring /,$1),$(call from_root,$1),$1)
OUT := $(call from_root,$(BUILD))
PYTHON := $(call program,$(AGENTS_PYTHON))
UNITTEST := cd tests && BUILD=$(OUT) STACKCHAN_BRIDGE=$(call program,$(STACKCHAN_BRIDGE)) $(PYTHON) -B -m unittest

STRICT := -std=c99 -Wall -Wextra -Wpedantic -Wconversion -Werror -Isrc
SANITIZE := -g -fsanitize=address,undefined,bounds-strict -fno-sanitize-recover=all
CORE := $(wildcard src/*.c)
HEADERS := $(wildcard src/*.h tests/*.h)
SKETCH := examples/TalkingRobot/TalkingRobot.ino
UNITS := $(addprefix $(OUT)/test_,json link ghost shell meeting)

ifneq ($(filter test gateway,$(or $(MAKECMDGOALS),test)),)
ifeq ($(STACKCHAN_BRIDGE),)
$(error set STACKCHAN_BRIDGE to the gateway's binary, such as target/debug/stackchan-bridge)
endif
endif

.PHONY: test unit mutation footprint sketch gateway device lint
.SECONDARY:

test: unit mutation footprint sketch gateway

unit: $(UNITS)
	@for unit in $^; do $$unit || exit; done

mutation: $(OUT)/mutation_target
	$(UNITTEST) test_mutation

# Anything else that it called could allocate or do I/O, and a writable symbol would be a global.
footprint: $(OUT)/core.o
	nm $< > $(OUT)/symbols
	! grep ' U ' $(OUT)/symbols | grep -Ev ' (mem(cmp|cpy|move|set)|str(cmp|cpy|len))$$'
	! grep -E ' [BbCDdGgSs] ' $(OUT)/symbols

# Linked too, which shows that C++ finds the functions by their C names.
sketch: $(OUT)/core.o
	$(CXX) -std=gnu++11 -Wall -Wextra -Werror -Isrc -Itests/arduino -include Arduino.h -c -x c++ $(SKETCH) -o $(OUT)/sketch.o
	$(CXX) -r -nostdlib $(OUT)/sketch.o $< -o $(OUT)/firmware.o
	! nm -uC $(OUT)/firmware.o | grep ' U scb_'

gateway: device
	$(UNITTEST) test_gateway

device: $(OUT)/host_device

lint: $(patsubst %.c,$(OUT)/lint/%.o,$(CORE) $(wildcard tests/*.c))
	$(PYTHON) -m ruff check --no-cache tests
	$(PYTHON) -m ruff format --no-cache --check tests

$(OUT)/core.o: $(CORE) $(HEADERS) Makefile
	@mkdir -p $(@D)
	$(CC) $(STRICT) -Os -fno-pie -fno-stack-protector -U_FORTIFY_SOURCE -r -nostdlib $(CORE) -o $@

$(UNITS): $(OUT)/sanitized/tests/rig.o
$(UNITS) $(OUT)/mutation_target $(OUT)/host_device: $(OUT)/%: $(OUT)/sanitized/tests/%.o $(CORE:%.c=$(OUT)/sanitized/%.o)
	@$(CC) $(SANITIZE) $^ -o $@

$(OUT)/sanitized/%.o: %.c $(HEADERS) Makefile
	@mkdir -p $(@D)
	@$(CC) $(STRICT) $(SANITIZE) -c $< -o $@

$(OUT)/lint/%.o: %.c $(HEADERS) Makefile
	@mkdir -p $(@D)
	@$(CC) $(STRICT) -fanalyzer -c $< -o $@
