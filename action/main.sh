#!/usr/bin/env bash
# The Action: get the program, check, publish, and only then fail.
# These scripts have to run on macOS's bash 3.2 too.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail

# Only `publish` gets the token. `check` may run a Pulumi program or a post-renderer.
token=$INPUT_GITHUB_TOKEN
unset INPUT_GITHUB_TOKEN

action_root=$(cd "$(dirname "$0")/.." && pwd)
source "$action_root/action/inputs.sh"
source "$action_root/action/release.sh"
source "$action_root/action/runtime.sh"

cd -- "${INPUT_WORKING_DIRECTORY:-.}" 2>/dev/null ||
  fail "The folder that working-directory names does not exist. Is the repository checked out?"
validate_inputs
scratch=$(mktemp -d "$RUNNER_TEMP/driftsift.XXXXXX")
report=$scratch/report.json
prepare_runtime
echo "runtime=$runtime" >>"$GITHUB_OUTPUT"

check_status=0
if [[ -z $INPUT_REPORTS ]]; then
  set_check_arguments
  driftsift "${arguments[@]}" || check_status=$?
  [[ ! -f $report ]] || echo "report=$report" >>"$GITHUB_OUTPUT"
fi

# Even with no report, or the last comment would go on saying that all is well.
publish_status=0
set_publish_arguments
GITHUB_TOKEN=$token driftsift "${arguments[@]}" || publish_status=$?

case $check_status/$publish_status in
  0/0) ;;
  1/*) fail "There are findings to fail on. The step summary has them." 1 ;;
  3/*) fail "Something could not be checked. The step summary says what, and how to fix it." 3 ;;
  0/3) [[ $INPUT_FAIL_ON == never ]] || fail "An expected target sent no report." 3 ;;
  0/*) fail "The findings could not be published. The log says why." ;;
  *) fail "The check did not finish. The log says why." ;;
esac
