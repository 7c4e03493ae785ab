# shellcheck shell=bash
# Makes a repository of base/ and branch/, with the same commits each time.
export GIT_AUTHOR_DATE=2026-01-01T00:00:00Z GIT_COMMITTER_DATE=2026-01-01T00:00:00Z
git init -q -b main
git config core.fileMode false
git remote add origin git://localhost/acme/fleet.git
printf '/%s\n' base branch '*.sh' '*.gz' >.git/info/exclude
cp -R base/. .
commit base
git tag v1
git switch -qc change
cp -R branch/. .
commit change
