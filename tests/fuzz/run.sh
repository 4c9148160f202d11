#!/bin/sh
# run.sh BUILD SECONDS TARGET...: fuzzes each target in turn, seeded from the project's own files.
set -eu
build=$1
seconds=$2
shift 2

for target; do
    corpus=$build/corpus/$target
    mkdir -p "$corpus"
    case $target in
    cast) cp tests/screens/small/*.cast "$corpus" ;;
    script) cp docs/pictures/*.reel "$corpus" ;;
    esac
    # Each line of the seed file is one input, with backslash escapes.
    count=0
    while IFS= read -r line; do
        count=$((count + 1))
        printf '%b' "$line" >"$corpus/seed-$count"
    done <"tests/fuzz/$target.seeds"
    "$build/tests/fuzz/$target" -max_total_time="$seconds" -runs="${FUZZ_RUNS:--1}" -seed="${FUZZ_SEED:-0}" \
        -max_len=2048 -timeout=10 \
        -print_final_stats=1 -print_funcs=0 -verbosity=0 -artifact_prefix="$build/$target-" "$corpus" </dev/null
done
