#!/bin/bash
# Compiles every program of the course with nvcc, runs it on this machine's GPU, and writes what it prints to
# DIRECTORY/<exercise>.<main|solution>.out (by default, here). The tests expect an H100.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
out=${1:-$here}
build=$(mktemp -d)
trap 'rm -r "$build"' EXIT

record() {
    local name
    name=$(basename "$(dirname "$1")").$(basename "$1" .cu)
    nvcc -std=c++17 -arch=native -fmad=false -o "$build/$name" "$1"
    "$build/$name" >"$out/$name.out"
}

jobs=()
for program in "$here"/../content/exercises/*/*.cu; do
    record "$program" &
    jobs+=($!)
done
for job in "${jobs[@]}"; do wait "$job"; done
{ nvidia-smi --query-gpu=name,driver_version --format=csv,noheader; nvcc --version | tail -n 2; } >"$out/versions.txt"
