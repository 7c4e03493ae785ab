about: An edit to a file that a script makes would be gone with its next run, and a pipe has no file. keep says so.
files:
  .gitignore: /out
  out/settings.yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info}}'
setup: |
  git init -q -b main
  kubectl apply -f out
  kubectl patch configmap settings -p '{"data": {"level": "debug"}}'
check: --manifests out
real:
  - {kind: ConfigMap, name: settings, path: level}
then: |
  exits 1 driftsift keep --manifests out --yes >../said.txt
  grep -q 'git ignores out/settings.yaml' ../said.txt
  exits 1 driftsift keep --manifests - --yes <out/settings.yaml >../said.txt
  grep -q 'from a pipe' ../said.txt
  exits 1 grep -q debug out/settings.yaml
