#!/bin/sh
# Usage, as root: bare-debian.sh MIRROR FOLDER package|clone
# Bootstraps a minimal Debian 12 in a new FOLDER, and shows there that
#   package: the packages from `make deb` run a lesson and a model, with no checkout;
#   clone:   a clone of HEAD passes `make test` and serves by `make run`, given only git and make.
# The chroot gets this machine's name servers, and npm's registry and certificates.
set -eu
mirror=$1 root=$(realpath -m "$2") check=$3
project=$(dirname "$(dirname "$(realpath "$0")")")
mkdir "$root"
debootstrap --variant=minbase bookworm "$root" "$mirror" >"$root.log"
cp /etc/resolv.conf /etc/hosts "$root/etc/"
printf '#!/bin/sh\nexit 101\n' >"$root/usr/sbin/policy-rc.d" # a chroot starts no services
chmod +x "$root/usr/sbin/policy-rc.d"
cp "${NODE_EXTRA_CA_CERTS:-/etc/ssl/certs/ca-certificates.crt}" "$root/npm-certificates.pem"

# Runs the script on standard input inside. The mounts end with it.
inside() {
    cat >"$root/script"
    unshare --mount sh -ec 'mount -t proc proc "$0/proc"; mount --rbind /dev "$0/dev"
        exec chroot "$0" env -i HOME=/root PATH=/usr/sbin:/usr/bin DEBIAN_FRONTEND=noninteractive \
            npm_config_registry="$1" NODE_EXTRA_CA_CERTS=/npm-certificates.pem sh -ex /script' \
        "$root" "$(npm config get registry)" </dev/null
}

if [ "$check" = package ]; then
    cp "$project"/build/deb/*.deb "$root/tmp/"
    inside <<'SCRIPT'
apt-get update
apt-get install --yes --no-install-recommends /tmp/scenecast_*.deb curl
if dpkg-query --show | grep -E '^lib(sdl|e?gl1|x11)'; then exit 1; fi
scenecast hat --bind 127.0.0.1 --port 0 --json >/tmp/links &
trap 'kill $!' EXIT
timeout 10 sh -c 'until [ -s /tmp/links ]; do sleep 0.1; done'
curl --silent --fail "$(scenecast link)api/state" | grep --quiet '"scene":"hat"'
printf 'v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n' >/tmp/one.obj
scenecast check /tmp/one.obj --json | grep '"triangles":1'
apt-get install --yes --no-install-recommends /tmp/scenecast-view_*.deb
scenecast-view "$(scenecast link)" --screenshot /tmp/hat.png
SCRIPT
else
    git clone --quiet --bare "$project" "$root/origin.git"
    inside <<'SCRIPT'
apt-get update
apt-get install --yes --no-install-recommends git make
git clone file:///origin.git /root/scenecast
cd /root/scenecast
make run ARGS='--bind 127.0.0.1 --port 0' >/tmp/run.log 2>&1 &
timeout 1800 sh -c "until grep --quiet Join: /tmp/run.log; do kill -0 $! && sleep 1 || exit 1; done"
build/scenecast-view "$(build/scenecast link)" --screenshot /tmp/table.png
kill $!
make test
SCRIPT
fi
echo "The $check check has passed."
