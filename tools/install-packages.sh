#!/bin/sh
# Usage: install-packages.sh build|deb|test
# Installs the Debian packages that are missing for building, and for packaging or testing as well.
set -eu

packages="gcc libc6-dev pkgconf libwebsockets-dev libssl-dev libcjson-dev libcglm-dev
    libqrencode-dev libnats-dev zlib1g-dev libsdl2-dev libpng-dev libpango1.0-dev libgl1-mesa-dri
    libegl1 python3-glad emscripten binaryen esbuild fonts-dejavu-core fonts-noto-core fonts-droid-fallback
    libassimp-dev libmeshoptimizer-dev libwebp-dev libexif-dev libstb-dev"
[ "$1" = build ] || packages="$packages dpkg-dev"
if [ "$1" = test ]; then
    packages="$packages libcmocka-dev clang-format clang-tidy chromium firefox-esr xvfb xdotool
        x11-apps openbox imagemagick zbar-tools curl gltfpack assimp-utils draco systemd
        libxfixes-dev groff-base nats-server openssl nginx clang libclang-rt-dev llvm"
    # Other builds of Node bring their own npm, which Debian's would displace.
    command -v npm >/dev/null || packages="$packages npm"
fi

if ! command -v apt-get >/dev/null; then
    echo "This is not Debian. Be sure to have the equivalents of:" $packages
    exit 0
fi

missing=
for package in $packages; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$package" 2>/dev/null |
        grep -qx installed || missing="$missing $package"
done
[ -n "$missing" ] || exit 0

sudo=
[ "$(id -u)" = 0 ] || sudo=sudo
if [ -n "$sudo" ] && ! command -v sudo >/dev/null; then
    echo "Scenecast needs packages that are missing. As root, run: apt-get install$missing" >&2
    exit 1
fi
echo "Scenecast needs Debian packages that are missing. Installing${sudo:+, with sudo}:"
echo " $missing" | fold -s
# The tests run their own of these. Debian would also start each, now and at every boot.
for daemon in nginx nats-server; do
    case "$missing " in
    *" $daemon "*) [ ! -d /run/systemd/system ] || $sudo systemctl mask $daemon.service
        echo "$daemon is for the tests. To use its service: systemctl unmask $daemon.service" ;;
    esac
done
$sudo apt-get update
$sudo env DEBIAN_FRONTEND=noninteractive apt-get install --yes --no-install-recommends $missing
