#!/usr/bin/env bash
# deb.sh BUILD: packs a build, installs the .deb on this machine, builds hosts on it, and purges it again.
# shellcheck source=tests/package/common.sh
source "$(dirname "$0")/common.sh"
# shellcheck source=.ci/packages.sh
source "$root/.ci/packages.sh"

if dpkg-query -W -f '${db:Status-Status}' roost 2>/dev/null | grep -qx installed; then
    fail "a package named roost is installed, and this test would remove it"
fi
cpack --config "$(realpath "$1")/CPackConfig.cmake" -B "$scratch/deb" >"$scratch/cpack.log" ||
    fail "$(cat "$scratch/cpack.log")"
trap 'as_root dpkg --purge roost >/dev/null; rm -rf "$scratch"' EXIT
as_root dpkg --install "$scratch"/deb/roost_*.deb >/dev/null

/usr/bin/roost generate "$scratch/world" --cols 1 --rows 1
/usr/bin/roost-view --version
run_cmake_host "$scratch/world"
grep -q '^roost_DIR:PATH=/usr/lib' "$scratch/build/CMakeCache.txt" || fail "the host found another Roost"
run_pkg_config_host "$scratch/world"
