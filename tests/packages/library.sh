#!/usr/bin/env bash
# The library alone: a game fetches and builds it where no package can be found, and it exports its
# API and nothing else.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"

# A repository of the files as they are now, committed or not.
origin=$scratch/billow
git init --quiet --initial-branch=main "$origin"
git --git-dir="$origin/.git" --work-tree="$root" add --all
git -C "$origin" -c user.name=billow -c user.email= -c commit.gpgsign=false commit --quiet --message=Check

game=$scratch/game
build_project tests/packages/fetch "$game" -DBILLOW_URL="file://$origin" \
  -DEXAMPLE="$root/examples/hair.c" -DBUILD_SHARED_LIBS=ON -DBILLOW_WERROR=ON \
  -DCMAKE_SHARED_LINKER_FLAGS=-Wl,--no-undefined -DCMAKE_FIND_ROOT_PATH="$scratch/nothing" \
  -DCMAKE_FIND_ROOT_PATH_MODE_{INCLUDE,LIBRARY,PACKAGE}=ONLY
expect_hair "$game/game"

library=$game/_deps/billow-build/libbillow.so
nm --dynamic --defined-only --format=just-symbols "$library" | expect_symbols
if objdump --private-headers "$library" | grep NEEDED | grep -Ev ' (lib(c|m|dl|pthread)\.so|ld-)'; then
  fail "libbillow needs more than the C library"
fi
