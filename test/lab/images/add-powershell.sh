#!/bin/sh
# Builds a layer in FOLDER/root that holds only /opt/powershell: conda-forge's build for PLATFORM, or without
# micromamba the machine's own.
# Usage: add-powershell.sh FOLDER PLATFORM
set -eu
folder=$1 platform=$2
version=7.5.4

mkdir -p "$folder/root/opt"
if command -v micromamba; then
  micromamba create --yes --no-rc --no-deps --always-copy --prefix "$folder/conda" --platform "$platform" \
    --channel conda-forge "powershell=$version"
  mv "$folder/conda/powershell" "$folder/root/opt/powershell"
  rm -r "$folder/conda"
elif [ "$platform" != win-64 ]; then
  cp -R "$(pwsh -NoProfile -Command "\$PSHOME")" "$folder/root/opt/powershell"
else
  echo 'PowerShell for Windows comes from conda-forge. Install micromamba.'
  exit 1
fi
