# shellcheck shell=bash
# What the checks of other platforms share.
# shellcheck source=tests/packages/common.sh
source "$(dirname "${BASH_SOURCE[0]}")/../packages/common.sh"

# usage: build_for TOOLCHAIN [CMAKE_FLAG]...
# Builds the library, the examples and the checks in build/TOOLCHAIN.
build_for() {
  scripts/build "build/$1" all -DCMAKE_TOOLCHAIN_FILE="$root/cmake/$1.cmake" -DBILLOW_TOOLS=OFF \
    -DBILLOW_EXAMPLES=ON -DBILLOW_WERROR=ON "${@:2}"
}

# usage: expect_native_results NATIVE FOLDER SUFFIX TABLE RUNNER...
# Runs what was built in FOLDER, beside the native build. TABLE must be among the kernels compared.
expect_native_results() {
  local native=$1 folder=$2 suffix=$3 table=$4
  shift 4
  "$@" "$folder/tests/platforms/check_lanes$suffix"

  "$native/tests/platforms/check_hashes" >"$scratch/native" 2>/dev/null
  "$@" "$folder/tests/platforms/check_hashes$suffix" 2>"$scratch/tables" | tr -d '\r' |
    tee "$scratch/foreign" || fail "$(cat "$scratch/tables")"
  grep -q "^flock: $table" "$scratch/tables" || fail "the $table kernels did not run"
  diff "$scratch/native" "$scratch/foreign" || fail "the hashes differ from the native build's"

  "$native/billow" cook runner --garment Cape -o "$scratch/cape.billow"
  expect_integration "$@" "$folder/examples/integration$suffix" "$scratch/cape.billow"
  expect_hair "$@" "$folder/examples/hair$suffix"
}
