#!/bin/sh
# Builds a layer in FOLDER/root: what installing PACKAGES and running SCRIPT change on top of PARENTS.
# OFFLINE packages go, with the dependencies that the layer lacks, into its local repository.
# Usage: add-layer.sh FOLDER PARENTS PACKAGES OFFLINE INDEXER [SCRIPT]
set -eu
folder=$1 parents=$2 packages=$3 offline=$4 indexer=$5 script=${6:-/dev/null}
tree=$folder/tree

mkdir "$folder/root" "$folder/work" "$tree"
mount -t overlay -o "lowerdir=$parents,upperdir=$folder/root,workdir=$folder/work" layer "$tree"
mount -t proc proc "$tree/proc"
mount -t tmpfs -o mode=755 run "$tree/run"
mount --bind -o ro /etc/resolv.conf "$tree/etc/resolv.conf"
mount --bind -o ro /etc/hosts "$tree/etc/hosts"

# The mirror's lists and downloads stay in /run, so that hosts start with none.
mkdir -p "$tree/run/apt/lists/partial" "$tree/run/apt/cache/archives/partial" "$tree/run/apt/sources"
cat >"$tree/run/apt/config" <<'CONFIG'
Dir::Etc::SourceList "/etc/apt/layer-build.list";
Dir::Etc::SourceParts "/run/apt/sources";
Dir::State::Lists "/run/apt/lists";
Dir::Cache "/run/apt/cache";
Acquire::Languages "none";
Acquire::Retries "3";
APT::Get::Assume-Yes "true";
APT::Install-Recommends "false";
CONFIG

inside() {
  env -i PATH=/usr/sbin:/usr/bin:/sbin:/bin HOME=/root DEBIAN_FRONTEND=noninteractive \
    APT_CONFIG=/run/apt/config ${http_proxy:+"http_proxy=$http_proxy"} chroot "$tree" "$@"
}

# Nothing may start during the build, which shares the machine's network.
printf '#!/bin/sh\nexit 101\n' >"$tree/usr/sbin/policy-rc.d"
chmod 755 "$tree/usr/sbin/policy-rc.d"
install -D -m 755 "$indexer" "$tree/srv/apt/reindex"

inside apt-get update --error-on=any
# shellcheck disable=SC2086 # A list of names.
inside apt-get install $packages
cp "$script" "$tree/run/layer.sh"
inside sh -eu /run/layer.sh

if [ -n "$offline" ]; then
  inside apt-get clean
  # shellcheck disable=SC2086 # A list of names.
  inside apt-get install --download-only $offline
  for deb in "$tree"/run/apt/cache/archives/*.deb; do
    # apt would read the %3a of an epoch as an escape.
    cp "$deb" "$tree/srv/apt/$(basename "$deb" | tr % _)"
  done
fi
inside /srv/apt/reindex
rm "$tree/usr/sbin/policy-rc.d"
