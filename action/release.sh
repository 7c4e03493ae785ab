# Finds the release that was built from this very source, and gets its binary.
#
# A release has a file `release.txt` with the lines `source FINGERPRINT` and `image REFERENCE`.
# The fingerprint is what matches a revision to it, so a tag, a branch and a commit all work.
# shellcheck shell=bash disable=SC2154 # main.sh sets the rest

sha256() {
  if command -v sha256sum >/dev/null; then sha256sum; else shasum -a 256; fi | cut -d ' ' -f 1
}

source_version() {
  sed -n 's/^version = "\(.*\)"$/\1/p' "$action_root/Cargo.toml" | head -n 1
}

source_fingerprint() (
  cd "$action_root" || exit
  files() { find Cargo.toml Cargo.lock src -type f -print0 | LC_ALL=C sort -z; }
  { files && files | xargs -0 cat; } | sha256
)

release_url() {
  local repository=${ACTION_REPOSITORY:-$GITHUB_REPOSITORY} pattern='/_actions/([^/]+/[^/]+)/'
  # Inside another composite action, github.action_repository can name that one.
  if [[ $action_root =~ $pattern ]]; then
    repository=${BASH_REMATCH[1]}
  fi
  echo "${INPUT_RELEASE_URL:-$GITHUB_SERVER_URL/$repository/releases/download/v$(source_version)}"
}

# download NAME: puts a file of the release in the scratch folder. False if there is no such file.
download() {
  local url status
  url=$(release_url)/$1
  status=$(curl --silent --show-error --location --retry 3 --connect-timeout 30 --max-time 300 \
    --output "$scratch/$1" --write-out '%{http_code}' --url "$url") || status=unanswered
  case $status in
    200) return 0 ;;
    404) return 1 ;;
    *) fail "Cannot download $url ($status). Run the job again, or set release-url to a mirror." ;;
  esac
}

# release_field NAME
release_field() {
  sed -n "s/^$1 //p" "$scratch/release.txt"
}

is_released() {
  [[ -f $scratch/release.txt ]] || download release.txt || : >"$scratch/release.txt"
  [[ $(release_field source) == "$(source_fingerprint)" ]]
}

# Puts the release's binary in the scratch folder.
download_binary() {
  local architecture system archive expected
  case $(uname -m) in
    x86_64) architecture=x86_64 ;;
    aarch64 | arm64) architecture=aarch64 ;;
    *) fail "There is no binary for this processor. Build one, and set the input binary." ;;
  esac
  case $(uname -s) in
    Linux) system=unknown-linux-musl ;;
    Darwin) system=apple-darwin ;;
    *) fail "This Action runs on Linux and macOS runners." ;;
  esac
  archive=driftsift-$architecture-$system.tar.gz
  if ! download SHA256SUMS || ! download "$archive"; then
    fail "The release at $(release_url) lacks $archive or SHA256SUMS."
  fi
  expected=$(awk -v name="$archive" '$2 == name { print $1 }' "$scratch/SHA256SUMS")
  [[ $(sha256 <"$scratch/$archive") == "$expected" ]] ||
    fail "$archive does not match its checksum, so it was not run. Run the job again."
  tar -xzf "$scratch/$archive" -C "$scratch" driftsift
}
