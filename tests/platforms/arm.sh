#!/usr/bin/env bash
# usage: tests/platforms/arm.sh NATIVE_BUILD
# Builds for 64-bit ARM, and runs the NEON kernels under qemu.
# shellcheck source=tests/platforms/common.sh
source "$(dirname "$0")/common.sh"

build_for aarch64
qemu=(qemu-aarch64 -L /usr/aarch64-linux-gnu)
"${qemu[@]}" build/aarch64/tests/platforms/check_fast_lanes
expect_native_results "$1" build/aarch64 '' neon "${qemu[@]}"
