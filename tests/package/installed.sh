#!/usr/bin/env bash
# installed.sh BUILD WORLD: installs a build, moves the installation, and uses every part of it from there.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
build=$1 world=$2 prefix=$scratch/moved

check_headers() {
    local header
    [[ -z $(find "$prefix/include/roost" -mindepth 1 -type d) ]] || fail "private headers were installed"
    for header in "$prefix"/include/roost/*.h; do
        echo "#include <roost/${header##*/}>" >"$scratch/alone_${header##*/}.c"
    done
    local -a strict=(-fsyntax-only -I"$prefix/include" -Wall -Wextra -Wconversion -Wpedantic -Werror)
    "${CC:-cc}" -std=c11 "${strict[@]}" "$scratch"/alone_*.c
    "${CXX:-c++}" -std=c++17 -x c++ "${strict[@]}" "$scratch"/alone_*.c
}

# The library exports the functions that the headers declare, and nothing else.
check_exports() {
    [[ $(readelf -d "$1") =~ soname:\ \[libroost\.so\.[0-9]+\] ]] || fail "the library has no versioned name"
    diff <(cat "$prefix"/include/roost/*.h | grep '^ROOST_API' | grep -oP 'roost_\w+(?=\()' | sort) \
        <(nm -D --defined-only --format=just-symbols "$1" | sort) ||
        fail "declared (<) and exported (>) names differ"
}

cmake --install "$build" --prefix "$scratch/first" >/dev/null
mv "$scratch/first" "$prefix"
library=$(find "$prefix" -name libroost.so -o -name libroost.a)
export PKG_CONFIG_PATH=${library%/*}/pkgconfig

check_headers
[[ $library == *.a ]] || check_exports "$library"
for program in "$prefix"/bin/*; do
    [[ $("$program" --version) == *" $(pkg-config --modversion roost)" ]] || fail "$program: wrong --version"
done
run_cmake_host "$world" -DCMAKE_PREFIX_PATH="$prefix"
LD_LIBRARY_PATH=${library%/*} run_pkg_config_host "$world"
