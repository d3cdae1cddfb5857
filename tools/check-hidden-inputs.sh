#!/usr/bin/env bash
# Usage: tools/check-hidden-inputs.sh [FILE | FOLDER]...
# Fails on code whose result could depend on more than its arguments, by default in procedural/ and sim/. Comments and
# string literals are passed over. A line with the comment "hidden-input-ok: REASON" is excused.
set -euo pipefail

tools=$(dirname "$(readlink -f "$0")")
if (($# == 0)); then
  cd "$tools/.."
  for folder in procedural sim; do
    [[ ! -d $folder ]] || set -- "$@" "$folder"
  done
fi

# Perl is part of every Debian system, and its patterns can look behind.
find "$@" -type f \( -name '*.h' -o -name '*.c' -o -name '*.cpp' -o -name '*.inc' \) -print0 |
  perl "$tools/hidden-inputs.pl"
