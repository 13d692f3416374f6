#!/usr/bin/env bash
# usage: tests/packages/installed.sh BUILD
# Installs a finished build in three ways outside the checkout, and uses each as a game would.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/common.sh"
build=$(realpath "$1")

links_shared() {
  objdump --private-headers "$1" | awk '$1 == "NEEDED" && $2 ~ /^libbillow\.so\.[0-9]+$/ { found = 1 }
    END { exit !found }'
}

# usage: expect_linked static|shared PROGRAM
expect_linked() {
  local kind=static
  if links_shared "$2"; then kind=shared; fi
  [[ $kind == "$1" ]] || fail "$2 should use the $1 library"
}

# The examples that were installed build by themselves, and play an outfit that the program cooks.
use_cmake() {
  local prefix=$1 kind=$2 shared=$3 folder
  folder=$(mktemp -d -p "$scratch")
  build_project "$prefix/share/doc/billow/examples" "$folder" -DCMAKE_PREFIX_PATH="$prefix" \
    -DBUILD_SHARED_LIBS="$shared" -DCMAKE_DISABLE_FIND_PACKAGE_box2d=ON
  grep -q "^billow_DIR:PATH=$prefix/" "$folder/CMakeCache.txt" || fail "another billow was found"
  expect_linked "$kind" "$folder/integration"
  "$prefix/bin/billow" cook runner --garment Cape -o "$folder/cape.billow"
  expect_integration "$folder/integration" "$folder/cape.billow"
}

use_pkg_config() {
  local prefix=$1 kind=$2 name=$3 folder flags
  folder=$(dirname "$(find "$prefix" -name billow.pc)")
  read -ra flags <<<"$(PKG_CONFIG_LIBDIR=$folder pkg-config --cflags --libs "$name")"
  cc "$prefix/share/doc/billow/examples/hair.c" "${flags[@]}" -lm -o hair
  expect_linked "$kind" hair
  LD_LIBRARY_PATH=$folder/.. expect_hair ./hair
}

# C++ links only if the headers give every function C's linkage.
use_from_cpp() {
  {
    echo '#include <billow/billow.h>'
    echo 'void (*volatile used)();'
    echo 'int main() {'
    listed_functions | sed 's/.*/used = reinterpret_cast<void (*)()>(&);/'
    echo '}'
  } >all.cpp
  c++ all.cpp -I"$1/include" "$(find "$1" -name libbillow.so)" -o all
}

cd "$scratch"
cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv first moved
if grep -rlIF -e "$root" -e "$scratch" moved; then fail "these files hold a path of the build"; fi
use_cmake "$scratch/moved" static OFF
use_pkg_config "$scratch/moved" shared billow
use_from_cpp "$scratch/moved"

cpack --config "$build/CPackConfig.cmake" -G 'TGZ;DEB' -B packages
mkdir tarball
tar --extract --file packages/billow-*.tar.gz --directory tarball --strip-components=1
use_cmake "$scratch/tarball" shared ON

dpkg-deb --extract packages/billow_*.deb deb
[[ $(dpkg-deb --field packages/billow_*.deb Depends) == *libjansson* ]] || fail "the .deb lacks its needs"
use_pkg_config "$scratch/deb/usr" static billow-static
deb/usr/bin/billow demo flag -o demo
deb/usr/bin/billow info demo/flag-baked.glb >/dev/null
