# Short ways into the CMake build. All but `make` and `make install` first install the packages that
# they need.
BUILD ?= build
CMAKE_FLAGS ?=
JOLT ?= $(BUILD)/jolt
PREFIX ?= /usr/local
JOBS ?= $(shell getconf _NPROCESSORS_ONLN)

.PHONY: all demo test fuzz bench web studio docs api bindings install package clean
.NOTPARALLEL:

all:
	@scripts/packages --list build
	@scripts/build "$(BUILD)" billow_program $(CMAKE_FLAGS)

demo:
	@scripts/packages build view
	@scripts/build "$(BUILD)" billow_program $(CMAKE_FLAGS)
	"$(BUILD)/billow" demo --watch -o "$(BUILD)/demo"

# The npm package, in web/dist.
web:
	@scripts/packages build web
	@scripts/npm-packages web
	@BUILD="$(BUILD)" node web/tools/build.js $(filter -DBILLOW_WERROR=%,$(CMAKE_FLAGS))

# The editor, as static files in web/studio/dist, which it then serves on this machine.
studio: web
	cd web && npm run --silent studio

test: web
	@scripts/packages build view test browser
	@pkg-config --print-errors --exists cmocka
	@scripts/npm-packages tests/oracles
	@scripts/build "$(BUILD)" all $(CMAKE_FLAGS)
	ctest --test-dir "$(BUILD)" --parallel $(JOBS) --output-on-failure
	BUILD="$(BUILD)" node --test web/test/*.test.js

# Ten minutes for each target. docs/testing.md has the options.
fuzz:
	@scripts/packages build test lint
	@BUILD="$(BUILD)" scripts/fuzz

bench: web
	@scripts/packages build bench
	@scripts/npm-packages tests/oracles
	@scripts/install-jolt "$(JOLT)"
	@scripts/build "$(BUILD)/peers" compare -DBILLOW_PEERS=ON -DBILLOW_TESTS=OFF -DBILLOW_RENDER=OFF \
		-DJolt_ROOT="$$(cd "$(JOLT)" && pwd)" $(CMAKE_FLAGS)
	"$(BUILD)/peers/bench/compare"

install:
	@scripts/packages --list build
	@scripts/build "$(BUILD)" billow_installed $(CMAKE_FLAGS)
	cmake --install "$(BUILD)" --prefix "$(PREFIX)"

# A tarball and a .deb, in $(BUILD)/packages.
package:
	@scripts/packages build view deb
	@scripts/build "$(BUILD)" billow_installed $(CMAKE_FLAGS)
	cpack --config "$(BUILD)/CPackConfig.cmake"

# Writes docs/parameters.md from the parameter tables.
docs:
	@scripts/packages build test
	@scripts/build "$(BUILD)" test_parameters_page $(CMAKE_FLAGS)
	"$(BUILD)/tests/test_parameters_page" --write

# Records what the headers have gained in tests/packages/api.txt, after which it can never change.
api: bindings
	node tests/packages/api.mjs --record

# Writes the C# binding's raw layer from the headers.
bindings:
	@scripts/packages csharp
	node bindings/csharp/generate.mjs

clean:
	rm -rf "$(BUILD)"
