# Chooses between the container and the bare binary, and runs driftsift in either.
# shellcheck shell=bash disable=SC2154 # main.sh sets the rest

kubeconfigs() {
  tr ':' '\n' <<<"${INPUT_KUBECONFIG:-${KUBECONFIG:-$HOME/.kube/config}}"
}

# mentions PATTERN: whether one of the files named on standard input has a line that matches.
mentions() {
  local file
  while IFS= read -r file; do
    if [[ -f $file ]] && grep -Eq -- "$1" "$file"; then return 0; fi
  done
  return 1
}

# Prints why the container cannot work here, if it cannot.
container_obstacle() {
  local key='(^|[[:space:]{,])"?' end='"?[[:space:]]*:' config=${INPUT_CONFIG:-driftsift.yaml}
  if [[ -n $INPUT_PULUMI_STACK ]] || mentions "${key}pulumi$end" <<<"$config"; then
    echo "the Pulumi CLI is to be run"
  elif [[ -n $INPUT_KUBECONFIG_OUTPUT ]] || mentions "${key}kubeconfig" <<<"$config"; then
    echo "the kubeconfig may need a credential plugin"
  elif mentions "$key(exec|auth-provider)$end" < <(kubeconfigs); then
    echo "the kubeconfig needs a credential plugin"
  elif mentions "$key(certificate-authority|client-key|tokenFile)$end" < <(kubeconfigs); then
    echo "the kubeconfig refers to other files"
  elif mentions postrender < <(lines spec && lines preview && echo "$config"); then
    echo "a post-renderer is to be run"
  elif [[ -n ${KUBERNETES_SERVICE_HOST:-} || -e /.dockerenv ]]; then
    echo "the job is in a container itself"
  elif [[ $(uname -s) != Linux || ${DOCKER_HOST:-unix:} != unix:* ]] ||
    ! docker info >"$scratch/docker-info" 2>/dev/null; then
    echo "there is no local Docker"
  elif grep -Eq '^ *(rootless|userns)$' "$scratch/docker-info"; then
    echo "Docker maps users, so the container could not read the runner's files"
  fi
}

# Sets `runtime`, and `image` or `binary`.
prepare_runtime() {
  local obstacle
  runtime=$INPUT_RUNTIME image=$INPUT_IMAGE binary=$INPUT_BINARY
  if [[ $runtime == auto ]]; then
    if [[ -n $binary ]]; then
      obstacle="the input binary is set"
    else
      obstacle=$(container_obstacle)
    fi
    if [[ -z $obstacle ]] && ! pull_image; then
      obstacle="there is no image to pull"
    fi
    runtime=container
    if [[ -n $obstacle ]]; then
      echo "Running on the runner itself, because $obstacle."
      runtime=native
    fi
  elif [[ $runtime == container ]] && ! pull_image; then
    [[ -z $image ]] || fail "Cannot pull the image. Log in to its registry, or use runtime: native."
    warn_of_compiling
    image=driftsift:$(source_fingerprint)
    docker build --tag "$image" "$action_root" || fail "Cannot build the image."
  fi
  if [[ $runtime == native && -z $binary ]]; then
    get_binary
  fi
}

pull_image() {
  if [[ -z $image ]]; then
    is_released || return
    image=$(release_field image)
  fi
  docker image inspect -- "$image" >/dev/null 2>&1 || docker pull --quiet -- "$image"
}

get_binary() {
  if is_released; then
    download_binary
    binary=$scratch/driftsift
    return
  fi
  command -v cargo >/dev/null ||
    fail "This revision has no release, and cargo is not installed. Use a release's tag."
  warn_of_compiling
  # From the Action's own folder, or cargo would obey the checkout's configuration.
  (cd "$action_root" && cargo build --release --locked --target-dir "$RUNNER_TEMP/driftsift-build") ||
    fail "Cannot compile this revision. Use a release's tag."
  binary=$RUNNER_TEMP/driftsift-build/release/driftsift
}

warn_of_compiling() {
  echo "::warning title=driftsift::This revision has no release, so it is compiled, which takes" \
    "minutes. Use a release's tag or commit."
}

# The runner's paths that driftsift may read or write.
shared_paths() {
  local name file
  printf '%s\n' "$HOME" "$GITHUB_WORKSPACE" "$RUNNER_TEMP" "$PWD"
  printf '%s\n' "${GITHUB_EVENT_PATH:-}" "$GITHUB_OUTPUT" "${GITHUB_STEP_SUMMARY:-}"
  printf '%s\n' /etc/ssl/certs/ca-certificates.crt "${SSL_CERT_FILE:-}"
  printf '%s\n' "${PULUMI_CONFIG_PASSPHRASE_FILE:-}"
  kubeconfigs
  for name in project stack preview manifests base-manifests live baseline reports; do
    lines "$name"
  done
  lines rendered | cut -d = -f 2-
  # What these name lies beside them, or does not exist yet.
  for name in spec config sarif; do
    lines "$name" | while IFS= read -r file; do dirname -- "$file"; done
  done
}

# The container is packaging, not a sandbox: it has the runner's user, network, variables and
# paths, so that whatever earlier steps set up still holds.
run_in_container() {
  local options=(--rm --network host --user "$(id -u):$(id -g)" --workdir "$PWD") name path
  options+=(--cap-drop ALL --security-opt no-new-privileges)
  while IFS= read -r path; do
    if [[ $path == /?* && -e $path ]]; then options+=(--volume "$path:$path"); fi
  done < <(shared_paths | sed 's:/*$::' | sort -u)
  for name in $(compgen -e); do
    case $name in
      PATH | TMPDIR | LD_* | INPUT_* | _) ;;
      # By name, which keeps the value off the command line.
      *) options+=(--env "$name") ;;
    esac
  done
  docker run "${options[@]}" -- "$image" "$@"
}

driftsift() {
  case $runtime in
    container) run_in_container "$@" ;;
    native) command -- "$binary" "$@" ;;
  esac
}
