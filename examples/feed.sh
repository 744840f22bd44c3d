#!/bin/sh
# Sets a scene's parameters from live data: each line of input has a number for each one named.
#
#   scenecast examples/gauges.json --window &
#   while sleep 1; do cat /proc/loadavg; done | examples/feed.sh now recent earlier
set -euf
SCENECAST_LINK=${SCENECAST_LINK:-$(scenecast link --presenter)}
export SCENECAST_LINK
names=$*

while read -r line || [ -n "$line" ]; do
    set -- $(printf '%s\n' "$line" | tr -d '\r')
    for name in $names; do
        [ $# -gt 0 ] || break
        # A heading, or any other line that the server refuses, is reported and skipped.
        answer=$("$(dirname "$0")/send.sh" "{\"type\":\"set\",\"name\":\"$name\",\"value\":$1}" 2>&1) ||
            printf '%s = %s: %s\n' "$name" "$1" "$answer" >&2
        shift
    done
done
