#!/usr/bin/env bash
# Fuzzes each parser for SECONDS under ASan and UBSan, from generated seeds. It needs clang.
# An input that fails is kept in build-fuzz; give it to build-fuzz/bin/fuzz_TARGET to see the failure again.
set -euo pipefail
if [[ ! ${1-} =~ ^[1-9][0-9]*$ ]]; then
    echo "usage: $0 SECONDS [TARGET...]" >&2
    exit 2
fi
seconds=$1
shift
cd "$(dirname "$0")/../.."
build="build-fuzz"
targets=("$@")
((${#targets[@]})) || mapfile -t targets < <(basename -s .c tests/fuzz/*.c)

CC=clang CXX=clang++ cmake -S . -B $build -G Ninja --log-level=ERROR -DROOST_TESTS=ON -DROOST_FUZZ=ON \
    -DROOST_SANITIZE=address,undefined >/dev/null
cmake --build $build --target fuzzers
inputs=$(mktemp -d)
trap 'rm -rf "$inputs"' EXIT
$build/bin/fuzz_seeds "$inputs"

for target in "${targets[@]}"; do
    log=$build/$target.log
    if ! "$build/bin/fuzz_$target" "$inputs/$target" -max_total_time="$seconds" -seed="${FUZZ_SEED:-1}" \
        -timeout=20 -artifact_prefix="$build/$target-" 2>"$log"; then
        tail -n 60 "$log" >&2
        exit 1
    fi
    echo "$target: $(tail -n 1 "$log")"
done
