#!/bin/sh
# run.sh BUILD SECONDS TARGET...: fuzzes each target in turn, seeded from the project's own files.
set -eu
build=$(cd "$1" && pwd)
samples=tests/data/formats
seconds=$2
shift 2

join_files() {
    for file; do
        gzip -cdf "$file"
        printf '\f'
    done
}

for target; do
    corpus=$build/corpus/$target
    mkdir -p "$corpus" "$build/scratch/$target"
    case $target in
    cast) cp tests/data/screens/small/*.cast "$corpus" ;;
    image) cp tests/fuzz/images/* "$corpus" ;;
    config) cp record/autopilot/built_in.json "$corpus" ;;
    script | demo) cp docs/pictures/*.reel "$corpus" ;;
    tlog) cp "$samples/synth-tlog.json" "$corpus" ;;
    github | gitlab | buildkite | jenkins | travis | azure) cp "$samples"/*-"$target"*.log "$corpus" ;;
    detect)
        cp "$samples"/*.log "$corpus"
        cat "$samples"/*.typescript >"$corpus/sessions"
        iconv -t UTF-16 "$samples/synth-github.log" >"$corpus/utf-16"
        for job in a b; do sed "s/^/$job\tstep\t/" "$samples/synth-github.log"; done >"$corpus/jobs"
        python3 -m zipfile -c "$corpus/zip" "$samples"/synth-github.log "$samples"/sudo-b/log.json
        ;;
    ttyrec) cp "$samples"/*.ttyrec "$corpus" ;;
    typescript) cp "$samples"/*.typescript "$samples"/*.bin "$corpus" ;;
    timing)
        join_files "$samples"/script-classic.timing "$samples"/script-classic.typescript >"$corpus/classic"
        join_files "$samples"/script-adv-B.timing "$samples"/script-adv-B.io >"$corpus/advanced"
        ;;
    sudo) (cd "$samples/sudo-b" && join_files timing log.json log stdout ttyout) >"$corpus/b" ;;
    esac
    # Each line of the seed file is one input, with backslash escapes.
    count=0
    [ ! -e "tests/fuzz/$target.seeds" ] || while IFS= read -r line; do
        count=$((count + 1))
        printf '%b' "$line" >"$corpus/seed-$count"
    done <"tests/fuzz/$target.seeds"
    (cd "$build/scratch/$target" && "$build/tests/fuzz/$target" \
        -max_total_time="$seconds" -runs="${FUZZ_RUNS:--1}" -seed="${FUZZ_SEED:-0}" \
        -max_len=2048 -timeout=10 \
        -print_final_stats=1 -print_funcs=0 -verbosity=0 -artifact_prefix="$build/$target-" "$corpus" </dev/null)
done
