#!/usr/bin/env bash
# Builds the add-on, finds or installs Godot, and opens the demo.
set -euo pipefail
# shellcheck source=examples/godot/build.sh
source "$(dirname "$0")/build.sh"

usage() {
    cat <<END
Usage: $0 [FLAGS]

Flies over a map in Godot. Without --data it generates a world.

Flags:
  --data PATH          a game's Data folder, an extracted folder or an archive; later ones override
  --map NAME           a folder of World/Maps (default: the first)
  --tile COL,ROW       start over this tile; with --json, load only these (may repeat)
  --camera X,Y,Z,H,P   start here, as roost-view has it
  --json               load without a display, and print the counts of what Godot was given
  --screenshot FILE    save a PNG once all has loaded; it needs no display
  --size WxH           of the window or picture (default: 1280x720)
  --renderer NAME      gl_compatibility (default), forward_plus or mobile
  --editor             open the demo in the editor
  --SETTING VALUE      any setting, such as --budget-ms 1 or --animate '*'

GODOT names a Godot 4.6 of your own.
END
}

refuse() {
    echo "$0: $1 See --help." >&2
    exit 2
}

mode=window has_data=false engine=() flags=()
while (($#)); do
    [[ $1 != --json=* && $1 != --editor=* ]] || refuse "${1%%=*}: it takes no value."
    [[ $1 == --*=* ]] && set -- "${1%%=*}" "${1#*=}" "${@:2}"
    case $1 in
    --help) usage && exit ;;
    --editor) mode=editor && shift && continue ;;
    --json) mode=json && flags+=(--json=on) && shift && continue ;;
    --data | --screenshot) [[ -n ${2-} ]] || refuse "$1: it needs a path." ;;
    --?*) (($# > 1)) || refuse "$1: it is no flag, or it needs a value." ;;
    *) refuse "$1: this is not a flag." ;;
    esac
    case $1 in
    --data) has_data=true && flags+=("$1=$(realpath -m -- "$2")") ;;
    --screenshot) mode=screenshot && flags+=("$1=$(realpath -m -- "$2")") ;;
    --size)
        [[ $2 =~ ^[1-9][0-9]{1,3}x[1-9][0-9]{1,3}$ ]] || refuse "--size: \"$2\" is not WxH."
        engine+=(--resolution "$2")
        ;;
    --renderer)
        [[ $2 =~ ^(gl_compatibility|forward_plus|mobile)$ ]] || refuse "--renderer: there is no \"$2\"."
        engine+=(--rendering-method "$2")
        ;;
    *) flags+=("$1=$2") ;;
    esac
    shift 2
done
[[ $mode != json || " ${flags[*]}" != *" --screenshot="* ]] || mode=screenshot
[[ $mode != editor || ${#flags[@]} == 0 ]] || refuse "--editor: set the data, map and settings in its inspector."

build_addon roost_godot
if ! $has_data; then
    generate_world "$project/world"
    touch "$project/world/.gdignore"
fi

engine+=(--no-header --path "$project")
case $mode in
json) exec "$godot" --headless "${engine[@]}" -- "${flags[@]}" ;;
screenshot) on_virtual_display "${engine[@]}" -- "${flags[@]}" ;;
editor) exec "$godot" --editor "${engine[@]}" res://demo.tscn ;;
window) exec "$godot" "${engine[@]}" -- "${flags[@]}" ;;
esac
