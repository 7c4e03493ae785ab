#!/usr/bin/env bash
# Gets hold of a driftsift binary, and hands the step over to `driftsift action`.
# These scripts have to run on macOS's bash 3.2 too.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail

# A build has no need of the token.
token=$INPUT_GITHUB_TOKEN
unset INPUT_GITHUB_TOKEN

action_root=$(cd "$(dirname "$0")/.." && pwd)
source "$action_root/action/release.sh"

fail() {
  echo "::error title=driftsift::$1"
  exit 2
}

warn_of_compiling() {
  echo "::warning title=driftsift::This revision has no release, so it is compiled, which takes" \
    "minutes. Use a release's tag or commit."
}

build_image() {
  warn_of_compiling
  default_image=driftsift:$(source_fingerprint)
  docker build --tag "$default_image" "$action_root" || fail "Cannot build the image."
}

build_binary() {
  command -v cargo >/dev/null ||
    fail "This revision has no release, and cargo is not installed. Use a release's tag."
  warn_of_compiling
  # From the Action's own folder, or cargo would obey the checkout's configuration.
  (cd "$action_root" && cargo build --release --locked --target-dir "$RUNNER_TEMP/driftsift-build") ||
    fail "Cannot compile this revision. Use a release's tag."
  binary=$RUNNER_TEMP/driftsift-build/release/driftsift
}

knows_the_action() {
  command -- "$binary" action --help >/dev/null 2>&1
}

# copy_binary_from IMAGE: lets a runner that can reach only a registry do without the release.
copy_binary_from() {
  docker run --rm --entrypoint cat --network none -- "$1" /usr/local/bin/driftsift >"$binary" &&
    chmod +x "$binary" && knows_the_action
}

cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null ||
  fail "The folder that working-directory names does not exist. Is the repository checked out?"
scratch=$(mktemp -d "$RUNNER_TEMP/driftsift.XXXXXX")
binary=${INPUT_BINARY:-$scratch/driftsift}
default_image=
# An image that the job has or asks for, as opposed to the release's.
own_image=$INPUT_IMAGE

if [[ $INPUT_RUNTIME == container && -z $own_image ]]; then
  if is_released; then
    default_image=$(release_field image)
  else
    build_image
    own_image=$default_image
  fi
fi

if [[ -n $INPUT_BINARY ]]; then
  knows_the_action ||
    fail "The input binary names no program that runs, or a driftsift older than this Action."
elif [[ $INPUT_RUNTIME != native && -n $own_image ]] && copy_binary_from "$own_image"; then
  echo "Using the binary in the image."
elif is_released; then
  download_binary
  default_image=$(release_field image)
else
  build_binary
fi

# The folder that action.yml restores and saves.
if [[ $INPUT_CACHE == true ]]; then
  export DRIFTSIFT_CHART_CACHE=~/.cache/driftsift/charts
fi

INPUT_GITHUB_TOKEN=$token exec -- "$binary" action --report "$scratch/report.json" \
  ${default_image:+"--default-image=$default_image"}
