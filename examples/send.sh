#!/bin/sh
# Sends one command to the server that is running, with curl:
#
#   examples/send.sh '{"type":"cue","to":"next"}'
#
# For a server on another machine, put the presenter's link in $SCENECAST_LINK.
set -eu
link=${SCENECAST_LINK:-$(scenecast link --presenter)}

# The key goes in by standard input, where other users of this machine cannot see it.
printf 'Authorization: Bearer %s\n' "${link#*#key=}" |
    curl --silent --show-error --fail-with-body --header @- --data-raw "$1" \
        --write-out '\n' "${link%#*}api/command"
