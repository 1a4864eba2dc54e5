#!/usr/bin/env bash
# The README's first C block must be examples/minimal.c, which the tests compile and run.
set -euo pipefail
cd "$(dirname "$0")/../.."
awk '/^```/ && inside { exit } inside { print } /^```c$/ { inside = 1 }' README.md | diff -u examples/minimal.c -
