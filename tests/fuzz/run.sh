#!/bin/sh
# Usage: run.sh PROGRAM CORPUS [libFuzzer's options]
# Runs one target on its seeds, its regressions and a corpus, which grows. Prints a line of figures,
# or else the fault. Everything that it writes is in PROGRAM.work.
set -eu

program=$1
name=$(basename "$program")
work=$program.work
corpus=$work/$2
shift 2

# The usual quarantine of 256 MB costs a sixth of the time in fresh pages.
export ASAN_OPTIONS="quarantine_size_mb=32:${ASAN_OPTIONS:-}"
export UBSAN_OPTIONS="print_stacktrace=1:${UBSAN_OPTIONS:-}"

rm -rf "$work/seeds"
mkdir -p "$work/seeds" "$corpus"
"$program" --sow="$work/seeds"
regressions=tests/fuzz/regressions/$name
[ -d "$regressions" ] || regressions=

if ! "$program" -dict=tests/fuzz/words.dict -max_len=32768 -timeout=60 -close_fd_mask=2 \
    -artifact_prefix="$work/" "$@" "$corpus" "$work/seeds" $regressions >"$corpus.log" 2>&1; then
    grep -Ev '^(#[0-9]|INFO|.NEW_FUNC)' "$corpus.log" | head -n 60
    grep 'Test unit written' "$corpus.log"
    exit 1
fi
times >>"$corpus.log"
awk -v name="$name" -F '[ \t#]+' '
    /DONE/ { runs = $2; edges = $5 }
    { last = $0 }
    END {
        split(last, cpu, /[ms] ?/)
        printf "fuzz %s: %d runs, %d edges, %.1f s of CPU, no fault\n", name, runs, edges,
            60 * (cpu[1] + cpu[3]) + cpu[2] + cpu[4]
    }' "$corpus.log"
