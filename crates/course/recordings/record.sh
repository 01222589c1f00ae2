#!/bin/bash
# Compiles every program of the course with nvcc, runs it on this machine's GPU, and writes what it prints to
# DIRECTORY/<exercise>.<main|solution>.out (by default, here). The tests expect an H100.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
export out=${1:-$here} exercises=$here/../content/exercises
build=$(mktemp -d)
export build
trap 'rm -r "$build"' EXIT

record() {
    local name flags=(-std=c++17 -arch=native -fmad=false --extended-lambda -I "$exercises")
    name=$(basename "$(dirname "$1")").$(basename "$1" .cu)
    if grep -q 'needs -rdc=true' "$1"; then flags+=(-rdc=true); fi
    nvcc "${flags[@]}" -o "$build/$name" "$1" && timeout 20 "$build/$name" >"$out/$name.out" && return
    echo "$name failed with status $?" >&2
    return 1
}
export -f record

{ nvidia-smi --query-gpu=name,driver_version --format=csv,noheader; nvcc --version | tail -n 2; } >"$out/versions.txt"
printf '%s\0' "$exercises"/*/*.cu | xargs -0 -n 1 -P "$(nproc)" bash -c 'record "$1"' record
