#!/usr/bin/env bash
# `make demo` and `make install` bring none of the tests' packages, so the build must configure where
# pkg-config knows only jansson.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"

mkdir "$scratch/pkgconfig"
cp "$(pkg-config --variable=pcfiledir jansson)/jansson.pc" "$scratch/pkgconfig"
PKG_CONFIG_PATH='' PKG_CONFIG_LIBDIR=$scratch/pkgconfig cmake -S "$root" -B "$scratch/build" \
  -DCMAKE_DISABLE_FIND_PACKAGE_box2d=ON >"$scratch/log" ||
  fail "the program cannot be built without the tests' packages"
grep -q 'cmocka was not found' "$scratch/log" || fail "nothing says why the tests are left out"
