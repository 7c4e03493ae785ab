# shellcheck shell=bash
# What the tests' scripts may use. tests/cases/README.md describes each function.
set -euo pipefail

until_true() {
  for _ in $(seq 300); do
    "$@" >/dev/null 2>&1 && return
    sleep 0.2
  done
  "$@"
}

commit() {
  git add -A
  git -c user.name=ci -c user.email=ci@example.com commit -qm "$1"
}

driftsift() { "$TESTED_BINARY" "$@"; }

exits() {
  local code=0
  "${@:2}" || code=$?
  [[ $code == "$1" ]] || {
    echo "${*:2}: exit $code, not $1" >&2
    return 1
  }
}

# A finding's keys are printed in a fixed order: its id, later its verdict, and then its path.
finding() {
  { driftsift check --format json "${@:2}" || true; } | awk -F '"' -v word="$1" '
    /^      "id":/ { id = $4 }
    /^      "verdict":/ { is_open = $4 == "real" || $4 == "unknown" }
    /^      "path":/ && is_open && !found && (word == "" || index(substr($0, 14), word)) { found = id }
    END { if (!found) exit 1; print found }'
}

is() {
  local got
  got=$(kubectl get "$2" -o "jsonpath=$3")
  [[ $got == "$1" ]] || {
    echo "$2 has '$got' at $3, not '$1'" >&2
    return 1
  }
}

absent() {
  local got
  got=$(kubectl get "$@" --ignore-not-found -o name)
  [[ -z $got ]] || {
    echo "exists: $got" >&2
    return 1
  }
}

undo_it() {
  { driftsift check --format markdown "$@" || true; } | grep -o 'driftsift repair -[^`]*'
}
