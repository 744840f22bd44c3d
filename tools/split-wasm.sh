#!/bin/sh
# Usage: split-wasm.sh WHOLE.wasm PRIMARY.wasm EXTRAS.wasm ENTRY...
# Moves the entries, and whatever only they call, into a module that the page loads when it needs
# it. The two share one memory. WHOLE must have its function names, and must export the entries so
# that they were not inlined.
set -eu
whole=$1 primary=$2 extras=$3
shift 3

wasm-dis "$whole" | awk -v entries="$*" '
    function keep(name,    callees, count, i) {
        if (name in kept || name in late) return
        kept[name]
        count = split(calls[name], callees, " ")
        for (i = 1; i <= count; i++) keep(callees[i])
    }
    BEGIN { count = split(entries, names, " "); for (i = 1; i <= count; i++) late[names[i]] }
    { gsub(/"[^"]*"|[()$]/, " ") }
    $1 == "func" { current = $2; defined[current] }
    $1 == "call" { calls[current] = calls[current] " " $2 }
    $1 == "export" && $2 == "func" { roots[$3] }
    $1 == "elem" { for (i = 2; i <= NF; i++) roots[$i] }
    END {
        for (name in late) if (!(name in defined)) { print "no function " name >"/dev/stderr"; exit 1 }
        for (name in roots) keep(name)
        for (name in defined) if (!(name in kept)) print name
    }' >"$extras.functions"

wasm-split --enable-mutable-globals --export-prefix=% --split-funcs "@$extras.functions" \
    -o1 "$primary" -o2 "$extras" "$whole"
