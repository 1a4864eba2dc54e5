#!/usr/bin/env bash
# Prints the path of a Godot 4.6 or later: $GODOT, or one on the PATH, or else that of Debian testing, which
# is unpacked into the user's cache folder the first time.
set -euo pipefail
# shellcheck source=.ci/forky.sh
source "$(dirname "$0")/../../.ci/forky.sh"

is_recent() {
    [[ $("$1" --version 2>/dev/null) =~ ^4\.([0-9]+) ]] && ((BASH_REMATCH[1] >= 6))
}

if [[ -n ${GODOT-} ]]; then
    if ! is_recent "$GODOT"; then
        echo "GODOT=$GODOT: this is not Godot 4.6 or a later 4.x." >&2
        exit 1
    fi
    realpath --no-symlinks "$(command -v "$GODOT")"
    exit
fi
for name in godot godot4; do
    if is_recent $name; then
        command -v $name
        exit
    fi
done

folder=$ROOST_CACHE/godot
if ! forky_unpack "$folder" godot libgl1-mesa-dri libglx-mesa0 libgl1 libegl1 mesa-vulkan-drivers libvulkan1; then
    echo "Could not install Godot. Set GODOT to a Godot 4.6 binary." >&2
    exit 1
fi
if [[ ! $folder/godot -nt $folder/.packages || $0 -nt $folder/godot ]]; then
    # The drivers' descriptions name libraries without a folder, so the launcher's library path finds them.
    # Mesa maps its cache's index into memory. The machine's older Mesa, even that of Xvfb, would cut a shared
    # one to its own size, and Godot would die of SIGBUS.
    forky_launcher "$folder" "$folder/usr/bin/godot" "$folder/godot" \
        "LIBGL_DRIVERS_PATH=$folder/usr/lib/$(uname -m)-linux-gnu/dri" \
        "VK_DRIVER_FILES=$folder/usr/share/vulkan/icd.d" \
        "MESA_SHADER_CACHE_DIR=$folder/mesa-cache"
fi
echo "$folder/godot"
