#!/usr/bin/env bash
# Builds the roost command and storms all content. Arguments go to it: perf/storm.sh --budget-ms 1
set -euo pipefail
# shellcheck source=perf/build.sh
source "$(dirname "$0")/build.sh"
need_packages library command
build_targets OFF roost_command
exec "$roost" storm --content all "$@"
