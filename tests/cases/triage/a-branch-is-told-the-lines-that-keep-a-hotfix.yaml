about: >-
  On a branch, the JSON report has the lines that keep a hotfix, for the review to suggest. The checkout is left alone,
  and neither a value that is not shown nor a line that holds others too is suggested.
files:
  deploy/web.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: web}
    data:
      level: 'info' # quiet
      mode: live
    ---
    {apiVersion: v1, kind: ConfigMap, metadata: {name: door}, data: {open: late, seat: z9q}}
setup: |
  git init -q -b main
  commit deployed
  kubectl apply -f deploy
  kubectl patch configmap web -p 'data: {level: debug, password: maple-lantern-47}'
  kubectl patch configmap door -p 'data: {open: early}'
  git switch -qc edit
  sed -i s/live/test/ deploy/web.yaml
  commit edit
check: --manifests deploy --base-ref main
real:
  - {kind: ConfigMap, name: door, path: open}
  - {kind: ConfigMap, name: web, path: level}
  - {kind: ConfigMap, name: web, path: password}
  - {kind: ConfigMap, name: web, path: mode, comparison: change}
hidden: [maple-lantern-47]
then: |
  report() { { driftsift check -f deploy --base-ref main -o json "$@" || true; } | tr -d '\n' | tr -s ' '; }
  [[ $(report) == *'"suggestions": [ { "file": "deploy/web.yaml", "firstLine": 5, "lastLine": 5, "lines": [ " level: '"'debug'"' # quiet" ] } ]'* ]]
  [[ $(report | grep -o suggestions | wc -l) == 1 ]]
  [[ $(report --show-values code) != *debug* ]]
  git diff --quiet
