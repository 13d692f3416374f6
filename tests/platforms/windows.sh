#!/usr/bin/env bash
# usage: xvfb-run tests/platforms/windows.sh NATIVE_BUILD
# Builds the DLL and the examples with MinGW, and runs them under Wine, whose Vulkan needs a display.
# shellcheck source=tests/platforms/common.sh
source "$(dirname "$0")/common.sh"
folder=$root/build/mingw

# Vulkan's headers suit any system, and the rest of /usr/include does not. MinGW links straight
# against a DLL, so Wine's loader stands in for the SDK's import library.
mkdir -p "$folder/vulkan"
ln -sf /usr/include/{vulkan,vk_video} "$folder/vulkan"
build_for mingw -DBUILD_SHARED_LIBS=ON -DBILLOW_INSTALL=OFF -DBILLOW_VULKAN_INCLUDE="$folder/vulkan" \
  -DBILLOW_VULKAN_LOADER=/usr/lib/x86_64-linux-gnu/wine/x86_64-windows/vulkan-1.dll

x86_64-w64-mingw32-objdump --private-headers "$folder/billow.dll" >"$scratch/headers"
sed -n '/^\[Ordinal\/Name Pointer\] Table/,/^$/s/^\t\[.* //p' "$scratch/headers" | expect_symbols
if grep 'DLL Name' "$scratch/headers" | grep -Eiv 'kernel32|msvcrt|api-ms-win-crt'; then
  fail "billow.dll needs more than Windows has"
fi

export WINEPREFIX=$scratch/wine WINEPATH=$folder WINEDEBUG=-all WINEDLLOVERRIDES='mscoree,mshtml,winemenubuilder.exe='
trap 'wineserver --kill --wait; rm -rf "$scratch"' EXIT
wine wineboot --init
expect_native_results "$1" "$folder" .exe sse2 wine
expect_flags wine "$folder/examples/flags.exe"
expect_between 1900 2011 'entities in step:' wine "$folder/examples/entities.exe"

"$1/billow" cook flag -o "$scratch/flag.billow"
wine "$folder/examples/own_device.exe" "$scratch/flag.billow" | grep 'the same as the CPU'
wine "$folder/tests/platforms/check_system.exe"
