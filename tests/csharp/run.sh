#!/usr/bin/env bash
# usage: tests/csharp/run.sh BUILD
# The generated layer is current, its layouts are the headers', and the binding works under Mono.
# shellcheck source=tests/packages/common.sh
source "$(dirname "$0")/../packages/common.sh"
LD_LIBRARY_PATH=$(realpath "$1")
export LD_LIBRARY_PATH
binding=bindings/csharp/Billow

node bindings/csharp/generate.mjs "$scratch/Generated"
diff --recursive --unified "$binding/Generated" "$scratch/Generated" ||
  fail "the headers have changed: run make bindings"

compile() {
  mcs -langversion:7.2 -unsafe -optimize -warn:4 -warnaserror -codepage:utf8 \
    -lib:"$scratch" -out:"$scratch/$1" "${@:2}"
}
compile Billow.dll -target:library -recurse:"$binding/*.cs"
compile Layouts.exe -reference:Billow tests/csharp/Layouts.cs
compile Tests.exe -reference:Billow tests/csharp/Testing.cs tests/csharp/*Tests.cs

mono "$scratch/Layouts.exe" >"$scratch/layouts.c"
cc -std=c17 -Iinclude -fsyntax-only "$scratch/layouts.c"
structs=$(grep -c 'partial struct' "$binding/Generated/Structs.cs")
enums=$(grep -c 'public enum' "$binding/Generated/Enums.cs")
[[ $(grep -c 'assert(sizeof(bw_' "$scratch/layouts.c") == $((structs + enums)) ]] ||
  fail "some layouts were not checked"

"$1/billow" cook runner -o "$scratch/runner.billow"
mono "$scratch/Tests.exe" "$scratch/runner.billow"
