# shellcheck shell=bash
# Source this, then call: need_packages GROUP...    The groups are in packages.txt.

PACKAGE_LIST=$(cd "$(dirname "${BASH_SOURCE[0]}")" && pwd)/packages.txt

packages_in() {
    local group
    for group in "$@"; do
        awk -v group="$group" '$1 == group { for (i = 2; i <= NF; i++) print $i }' "$PACKAGE_LIST"
    done | sort -u
}

# Prints the first of "a|b" that apt knows, or else the last.
package_choice() {
    local name
    for name in ${1//|/ }; do
        [[ $name == "${1##*|}" ]] && break
        apt-cache show "$name" >/dev/null 2>&1 && break
    done
    echo "$name"
}

lacking_packages() {
    local entry name
    for entry in $(packages_in "$@"); do
        name=$(package_choice "$entry")
        [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$name" 2>/dev/null | sort | head -n 1) == installed ]] ||
            echo "$name"
    done
}

as_root() {
    if ((EUID == 0)); then "$@"; else sudo "$@"; fi
}

need_packages() {
    local -a lacking
    if ! command -v apt-get >/dev/null || ! command -v dpkg-query >/dev/null; then
        echo "This needs your system's equivalents of these Debian packages: $(packages_in "$@" | xargs)" >&2
        return 0
    fi
    mapfile -t lacking < <(lacking_packages "$@")
    ((${#lacking[@]})) || return 0
    echo "Installing with apt-get: ${lacking[*]}" >&2
    as_root apt-get update -qq >&2 || echo "apt-get update failed; trying the lists at hand." >&2
    mapfile -t lacking < <(lacking_packages "$@") # fresh lists may change a choice
    as_root env DEBIAN_FRONTEND=noninteractive \
        apt-get install -y -qq --no-install-recommends "${lacking[@]}" </dev/null >&2
}
