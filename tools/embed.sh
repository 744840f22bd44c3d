#!/bin/sh
# Usage: embed.sh TABLE SUFFIX FILE...
# Prints C for a table of the files (see common/base/embedded.h), named without SUFFIX.
set -eu
table=$1 suffix=$2
shift 2

echo '#include "common/base/embedded.h"'
echo "const embedded_t $table[] = {"
for file; do
    echo "{\"$(basename "$file" "$suffix")\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$file" | sed 's/[0-9][0-9]*/&,/g'
    echo "0}, $(wc -c <"$file"), \"$(sha256sum <"$file" | cut -c1-16)\"},"
done
echo '{0}};'
