#!/bin/sh
# Builds the pass plugin in the current folder, which is its cache.
# Usage: build.sh LLVM_BIN RELEASE NAME    Makes NAME.so from NAME.cpp, or else NAME.log with the reason.
config=$1/llvm-config release=$2 name=$3
trap 'rm -f "$name.cpp" "$name.part" "$name.draft"' EXIT

# These may be installed at any time, and looking for them is cheap, so their lack is not recorded.
[ "$("$config" --version | cut -d. -f1)" = "$release" ] || exit
[ -f "$("$config" --includedir)/llvm/Passes/PassBuilder.h" ] || exit
compiler=$(command -v c++ || command -v "$1/clang++") || exit

# What is left from earlier builds of this LLVM.
find . \( -name '*.so' -o -name '*.log' \) -mtime +0 -exec rm -f {} +

# shellcheck disable=SC2046 # The flags are separate words.
if "$compiler" $("$config" --cxxflags) -shared -fPIC -O1 -w -fno-rtti -DNDEBUG \
  "$name.cpp" -o "$name.part" 2>"$name.draft"; then
  mv "$name.part" "$name.so"
else
  mv "$name.draft" "$name.log"
fi
