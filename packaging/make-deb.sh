#!/bin/sh
# Usage: make-deb.sh TREE VERSION
# Packs an installed tree, named after its package, into a .deb beside it. NAME.control, in this
# folder, says the rest.
set -eu
umask 022
tree=$(realpath "$1") version=$2
name=$(basename "$tree")
here=$(dirname "$(realpath "$0")")

strip "$tree"/usr/bin/*
install -D -m 644 "$here/../LICENSE" "$tree/usr/share/doc/$name/copyright"
for page in "$tree"/usr/share/man/man1/*.1; do
    if [ -L "$page" ]; then
        ln -s "$(readlink "$page").gz" "$page.gz" && rm "$page"
    else
        gzip -9n "$page"
    fi
done

# dpkg-shlibdeps reads the libraries' versions from the programs, and wants a source tree to do it in.
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
mkdir "$scratch/debian" && : >"$scratch/debian/control"
libraries=$(cd "$scratch" && dpkg-shlibdeps -O --warnings=0 "$tree"/usr/bin/*)

size=$(du -sk "$tree" | cut -f1)
mkdir "$tree/DEBIAN"
{
    echo "Package: $name"
    echo "Version: $version"
    echo "Architecture: $(dpkg --print-architecture)"
    echo "Installed-Size: $size"
    echo "Maintainer: The Scenecast developers"
    echo "Section: education"
    echo "Priority: optional"
    sed "s#@LIBRARIES@#${libraries#shlibs:Depends=}#" "$here/$name.control"
} >"$tree/DEBIAN/control"
find "$tree" -type d -exec chmod 755 {} +
dpkg-deb --root-owner-group --build "$tree" "$(dirname "$tree")"
