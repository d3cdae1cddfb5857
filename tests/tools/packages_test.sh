#!/usr/bin/env bash
# Shows what tools/packages.sh asks of apt and sudo, on a PATH that holds only stand-ins for them.
set -euo pipefail
packages=$(cd "$(dirname "$0")/../../tools" && pwd)/packages.sh
folder=$(mktemp -d)
trap 'rm -r "$folder"' EXIT
ln -s "$(command -v env)" "$folder/env"
status=0

stand_in() {
  printf '#!/bin/sh\n%s\n' "$2" >"$folder/$1"
  chmod +x "$folder/$1"
}

# expect WHAT PATTERN: the output and exit status of installing one group match the pattern.
expect() {
  local outcome
  # shellcheck disable=SC2016  # The inner shell expands it.
  outcome=$(PATH=$folder "$BASH" -c 'source "$0"; sample_packages=(libhere libgone nodejs=node)
    require_packages sample 2>&1; echo "status $?"' "$packages")
  # shellcheck disable=SC2053  # It is a pattern.
  [[ $outcome == $2 ]] || { echo "$1, but got: $outcome" && status=1; }
}

stand_in id 'echo 1000'
expect "without apt it should list the packages and go on" '*no apt*libhere libgone nodejs*status 0'

stand_in apt-get 'echo "apt-get $*"'
stand_in dpkg-query 'case $* in *libhere) echo installed ;; *) exit 1 ;; esac'
stand_in node ''
expect "without sudo it should say what root must run" '*As root, run: apt-get install libgone?status 1'

stand_in sudo 'echo -n "sudo "; "$@"'
expect "it should install only what is missing, through sudo" '*sudo apt-get install*recommends libgone?status 0'

stand_in id 'echo 0'
expect "root should need no sudo" 'Installing libgone?apt-get update -qq?apt-get install*status 0'

stand_in apt-get 'exit 100'
expect "a failure should name the packages" '*could not install*libgone*status 1'

stand_in dpkg-query 'echo installed'
expect "with nothing missing it should be silent" 'status 0'
exit "$status"
