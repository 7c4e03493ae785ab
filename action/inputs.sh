# From the Action's inputs to command lines. A value is always one argument, never shell text.
# shellcheck shell=bash disable=SC2154 # main.sh sets the rest

fail() {
  echo "::error title=driftsift::$1"
  exit "${2:-2}"
}

# input NAME: the value of the input that action.yml calls NAME.
input() {
  local variable
  variable=INPUT_$(tr 'a-z-' 'A-Z_' <<<"$1")
  printf '%s\n' "${!variable}"
}

# lines NAME: each line of an input that is not blank, trimmed.
lines() {
  input "$1" | sed -e 's/^[[:space:]]*//' -e 's/[[:space:]]*$//' -e '/^$/d'
}

one_of() {
  local name=$1 value choice
  value=$(input "$name")
  shift
  for choice; do
    [[ $value != "$choice" ]] || return 0
  done
  fail "The input $name must be one of: $*."
}

validate_inputs() {
  local name
  for name in all-releases dry-run show-spurious review; do
    one_of "$name" true false
  done
  one_of pulumi-preview auto true false
  one_of untrusted auto true false
  one_of show-values auto all none
  one_of post auto comment issue none
  one_of runtime auto container native
  [[ -z $INPUT_EXPECT || -n $INPUT_REPORTS ]] ||
    fail "The input expect goes with reports. A single check is named by target."
}

is_pull_request() {
  case $GITHUB_EVENT_NAME in
    pull_request* | merge_group) return 0 ;;
    *) return 1 ;;
  esac
}

is_untrusted() {
  case $INPUT_UNTRUSTED/$GITHUB_EVENT_NAME in
    # These run with the repository's secrets, whoever set them off.
    true/* | auto/pull_request_target | auto/workflow_run | auto/issue_comment) return 0 ;;
    auto/pull_request*) [[ $HEAD_REPOSITORY != "$GITHUB_REPOSITORY" ]] ;;
    *) return 1 ;;
  esac
}

wants_preview() {
  case $INPUT_PULUMI_PREVIEW in
    # A preview runs the pull request's program.
    auto) [[ -n $INPUT_PULUMI_STACK ]] && is_pull_request && ! is_untrusted ;;
    *) [[ $INPUT_PULUMI_PREVIEW == true ]] ;;
  esac
}

shown_values() {
  case $INPUT_SHOW_VALUES/$REPOSITORY_IS_PRIVATE in
    all/* | auto/true) echo all ;;
    *) echo none ;;
  esac
}

# Settled here and not by `check`, because a check that fails still has a comment to correct.
target() {
  local configured
  configured=$(sed -En "s/^target:[ \"']*([^\"'#]*[^\"'#[:space:]]).*/\\1/p" \
    "${INPUT_CONFIG:-driftsift.yaml}" 2>/dev/null) || true
  printf '%s\n' "${INPUT_TARGET:-${configured:-${INPUT_PULUMI_STACK:-default}}}"
}

# pass NAME [FLAG]: adds the flag once for each line of the input.
pass() {
  local line
  while IFS= read -r line; do
    arguments+=("--${2:-$1}=$line")
  done < <(lines "$1")
}

set_check_arguments() {
  local name
  arguments=(check --format=json "--output=$report" "--target=$(target)")
  arguments+=("--show-values=$(shown_values)")
  pass pulumi-stack pulumi
  for name in project stack preview spec rendered release manifests base-manifests namespace \
    config kubeconfig kubeconfig-output context live timeout concurrency fail-on baseline \
    mask-env sarif; do
    pass "$name"
  done
  for name in all-releases dry-run show-spurious; do
    [[ $(input "$name") == false ]] || arguments+=("--$name")
  done
  if wants_preview; then
    arguments+=(--pulumi-preview)
  fi
  if is_untrusted; then
    arguments+=(--untrusted)
    pass allow-env
  fi
  if [[ -z $INPUT_FAIL_ON ]] && is_pull_request; then
    # Old drift must not block unrelated work.
    arguments+=("--fail-on=overwrite,unchecked")
  elif [[ -z $INPUT_FAIL_ON && $GITHUB_EVENT_NAME == schedule ]]; then
    arguments+=("--fail-on=drift,change,unchecked")
  fi
}

set_publish_arguments() {
  local line
  arguments=(publish)
  pass post
  pass name
  pass author
  pass labels label
  pass expect
  [[ $INPUT_REVIEW == true ]] || arguments+=(--no-review)
  if [[ -n $INPUT_REPORTS ]]; then
    arguments+=(--)
    while IFS= read -r line; do
      arguments+=("$line")
    done < <(lines reports)
  elif [[ -f $report ]]; then
    arguments+=("$report")
  else
    arguments+=("--expect=$(target)")
  fi
}
