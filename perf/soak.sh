#!/usr/bin/env bash
# Builds the roost command and soaks one streamer with all content: perf/soak.sh [MINUTES [FLAGS OF roost soak]]
set -euo pipefail
# shellcheck source=perf/build.sh
source "$(dirname "$0")/build.sh"
need_packages library command
build_targets OFF roost_command
[[ ${1:--} == -* ]] || set -- --minutes "$@"
exec "$roost" soak --content all "$@"
