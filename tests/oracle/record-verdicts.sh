#!/usr/bin/env bash
# Records whether nvcc builds each program in verdicts/cases.txt, in verdicts/nvcc.tsv. Needs nvcc, but no GPU.
set -eu
cd "$(dirname "$0")/verdicts"
WORK=$(mktemp -d)
trap 'rm -rf "$WORK"' EXIT
awk -v work="$WORK" '/^=== / { file = work "/" $2 ".cu"; next } { print > file }' cases.txt

verdict() {
    if nvcc -arch=sm_90 -std=c++17 --extended-lambda -o "${1%.cu}" "$1" >/dev/null 2>&1; then word=accepts; else word=rejects; fi
    printf '%s\t%s\n' "$(basename "$1" .cu)" "$word"
}
export -f verdict
find "$WORK" -name '*.cu' -print0 | xargs -0 -n 1 -P "$(nproc)" bash -c 'verdict "$1"' verdict | sort >nvcc.tsv
