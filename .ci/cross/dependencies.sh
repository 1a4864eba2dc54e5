# shellcheck shell=bash disable=SC2031 # subshells keep their variables on purpose
# Roost's dependencies for another system, built from Debian's sources. Source this file, then call:
# cross_dependencies TOOLCHAIN_FILE [viewer]
# shellcheck source=.ci/forky.sh
source "$(dirname "${BASH_SOURCE[0]}")/../forky.sh"

if [[ -z ${CMAKE_C_COMPILER_LAUNCHER-} ]] && command -v ccache >/dev/null; then
    export CMAKE_C_COMPILER_LAUNCHER=ccache CMAKE_CXX_COMPILER_LAUNCHER=ccache
fi

# quietly COMMAND...: shows the command's output only if it fails, on standard error.
quietly() {
    local output
    output=$("$@" 2>&1) && return
    echo "$output" >&2
    return 1
}

# fetch_upstream STATE PACKAGE: for a package of which a mirror may have only the upstream part.
fetch_upstream() {
    private_apt "$1" source --download-only --tar-only "$2" && mkdir "../$2" &&
        tar -xf "$2"_*.orig.tar.* -C "../$2" --strip-components 1
}

# fetch_sources FOLDER [viewer]: unpacks each source package into a folder of its name, with Debian's patches.
fetch_sources() (
    rm -rf "$1" && mkdir -p "$1/.apt" && cd "$1/.apt" || exit
    private_apt_state "$PWD/stable" deb-src "$(source /etc/os-release && echo "$VERSION_CODENAME")" || exit
    private_apt_state "$PWD/testing" deb-src forky || exit
    private_apt "$PWD/stable" source --download-only libuv1 mimalloc libdeflate bzip2 cjson xxhash || exit
    if [[ ${2-} ]]; then
        private_apt "$PWD/stable" source --download-only libsdl2 && fetch_upstream "$PWD/stable" libepoxy || exit
    fi
    # apt has checked these files against the archive's signed lists.
    for description in *.dsc; do
        quietly dpkg-source --no-check --no-copy --extract "$description" "../${description%%_*}" || exit
    done
    # One of the patches for StormLib defines GetLastError, which on Windows would replace the system's.
    private_apt "$PWD/testing" source --download-only stormlib || exit
    quietly dpkg-source --no-check --no-copy --skip-patches --extract stormlib_*.dsc ../stormlib || exit
    fetch_upstream "$PWD/testing" libinih || echo "Without the source of inih, this build reads no settings files."
    cd .. && rm -r .apt
)

# Prints a file for `cmake -C`, which names the toolchain and the dependencies. They are built at the first
# call, and again when the toolchain file or the recipe has changed.
cross_dependencies() (
    recipe=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)
    sources=$ROOST_CACHE/cross/sources
    version=$(cat "$1" "$recipe"/{CMakeLists.txt,viewer/CMakeLists.txt,dependencies.sh} | sha256sum | head -c 12)
    prefix=$ROOST_CACHE/cross/$(basename "$1" .cmake)${2:+-$2}-$version
    mkdir -p "$ROOST_CACHE/cross" && exec 9>"$ROOST_CACHE/cross/.lock" && flock 9 || exit
    if [[ ! -f $prefix/.complete ]]; then
        echo "Building the dependencies into $prefix" >&2
        rm -rf "$prefix" && mkdir "$prefix" && cp "$1" "$prefix/toolchain.cmake" || exit
        fetch_sources "$sources" "${2-}" >&2 || exit
        quietly cmake -S "$recipe" -B "$prefix/build" -G Ninja --toolchain "$prefix/toolchain.cmake" \
            -DSOURCES="$sources" -DCMAKE_INSTALL_PREFIX="$prefix" -DCMAKE_BUILD_TYPE=Release \
            -DCMAKE_{C,CXX}_FLAGS_RELEASE='-O2 -DNDEBUG' || exit
        quietly cmake --build "$prefix/build" --parallel "$(nproc)" --target install || exit
        rm -r "$prefix/build" "$sources" && touch "$prefix/.complete" || exit
    fi
    echo "$prefix/roost.cmake"
)
