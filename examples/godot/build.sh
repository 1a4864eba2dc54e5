# shellcheck shell=bash disable=SC2034 # the variables are for the scripts that source this
# Shared by the scripts that run Godot. Sets `root`, `build`, `project` and `roost`. ROOST_BUILD names another
# build folder than build-godot.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
build=$(realpath -m "${ROOST_BUILD:-$root/build-godot}")
project=$build/godot
roost=$build/bin/roost
# shellcheck source=.ci/packages.sh
source "$root/.ci/packages.sh"

# build_addon TARGET...: builds those and the command, and sets `godot`. The log goes to standard error.
build_addon() {
    need_packages library command
    godot=$("$root/examples/godot/find_godot.sh")
    [[ -f $build/CMakeCache.txt ]] || local -x CMAKE_GENERATOR=Ninja
    if ! grep -qsxF "ROOST_GODOT_PROGRAM:FILEPATH=$godot" "$build/CMakeCache.txt" ||
        ! grep -qx 'ROOST_GODOT:BOOL=ON' "$build/CMakeCache.txt"; then
        cmake -S "$root" -B "$build" -DROOST_GODOT=ON -DROOST_GODOT_PROGRAM="$godot" --log-level=WARNING >&2
    fi
    cmake --build "$build" --parallel "$(nproc)" --target roost_command "$@" |
        sed '/^\[[0-9]*\/[0-9]*\] /d' >&2
}

# generate_world FOLDER [FLAG...]: writes the generated world there, unless this command has done so.
generate_world() {
    [[ $1/.complete -nt $roost ]] && return
    rm -rf "$1"
    "$roost" generate "$@" >&2
    touch "$1/.complete"
}

# on_virtual_display ARGUMENT...: runs Godot with a real renderer, on a display of its own.
on_virtual_display() {
    need_packages godot
    xvfb-run --auto-servernum --server-args='-screen 0 1920x1080x24' \
        timeout --kill-after=5 300 "$godot" --display-driver x11 --audio-driver Dummy --disable-vsync "$@"
}
