#!/usr/bin/env bash
# The headers break no program that was built against earlier ones, and each stands by itself in C
# and in C++.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"

node tests/packages/api.mjs

# usage: expect_noticed HEADER SED_SCRIPT COMPLAINT
expect_noticed() {
  cp -r include "$scratch"
  sed -i "$2" "$scratch/include/billow/$1"
  if node tests/packages/api.mjs "$scratch/include" 2>"$scratch/complaints" ||
    ! grep -qF "$3" "$scratch/complaints"; then
    fail "after $2 in $1, api.mjs should say \"$3\""
  fi
}
expect_noticed cloth.h '/bw_cloth_let_go/d' 'bw_cloth_let_go: is gone'
expect_noticed world.h 's/BW_KERNELS_PLAIN,/BW_KERNELS_NEW, &/' 'BW_KERNELS_PLAIN: was 1'
expect_noticed base.h 's/^} bw_input;/uint64_t more; &/' 'cannot grow'
expect_noticed skeleton.h 's/^} bw_skeleton;/uint64_t more; &/' 'These are new'
expect_noticed parameters.h 's/bool per_vertex;/& bool more;/' 'bytes that the struct had'

for header in include/billow/*.h; do
  echo "#include <billow/${header##*/}>" | tee "$scratch/${header##*/}.c" >"$scratch/${header##*/}.cpp"
done
strict=(-Iinclude -fsyntax-only -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Wundef -Werror)
gcc -std=c99 "${strict[@]}" "$scratch"/*.h.c
clang -std=c17 -fgnuc-version=0 "${strict[@]}" "$scratch"/*.h.c
g++ -std=c++11 "${strict[@]}" "$scratch"/*.h.cpp
clang++ -std=c++20 "${strict[@]}" "$scratch"/*.h.cpp
