# shellcheck shell=bash
# What the checks of packages and platforms share. They run at the top of the repository.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/../.."
root=$PWD
jobs=${JOBS:-$(getconf _NPROCESSORS_ONLN)}
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
  echo "$0: $*" >&2
  exit 1
}

# usage: build_project SOURCE FOLDER [CMAKE_FLAG]...
build_project() {
  cmake -G Ninja -S "$1" -B "$2" --log-level=WARNING "${@:3}"
  cmake --build "$2" --parallel "$jobs"
}

# usage: expect_between LOWEST HIGHEST LABEL COMMAND...
# The command succeeds, and prints a number in this range after the label.
expect_between() {
  local output
  output=$("${@:4}") || fail "${*:4} failed"
  awk -v lowest="$1" -v highest="$2" -v label="$3" '
    index($0, label) { value = substr($0, index($0, label) + length(label)) + 0; found = 1 }
    END { exit !(found && value >= lowest && value <= highest) }' <<<"$output" ||
    fail "${*:4} should give \"$3\" from $1 to $2, and gave: $output"
}

# Each takes the command that runs its example. The ranges are those of tests/docs/test_examples.c.
expect_hair() {
  expect_between 5 90 "frame 120: the hair's end trails by" "$@"
}

expect_flags() {
  expect_between 0.67 1.17 "wind 9 m/s: the tip is at" "$@"
}

expect_integration() {
  expect_between 0.3 1.25 "frame 120: the cloth trails by" "$@"
}

listed_functions() {
  sed -n 's/^function \(.*\):.*/\1/p' "$root/tests/packages/api.txt" | LC_ALL=C sort
}

# Reads the names that a library exports, and holds them to the list.
expect_symbols() {
  local gone new
  LC_ALL=C sort >"$scratch/exported"
  gone=$(listed_functions | LC_ALL=C comm -23 - "$scratch/exported")
  new=$(listed_functions | LC_ALL=C comm -13 - "$scratch/exported")
  [[ -z $gone ]] || fail "programs may use these, which are no longer exported:"$'\n'"$gone"
  [[ -z $new ]] || fail "hide these, or if they are public for good, run make api:"$'\n'"$new"
}
