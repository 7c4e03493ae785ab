about: Without -R the command leaves a subfolder alone, and without --prune it deletes nothing.
files:
  deploy/web.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: web}
    data: {level: info}
  deploy/api.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: api}
    data: {level: info}
  deploy/old/legacy.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: legacy, labels: {tier: old}}, data: {level: info}}
setup: |
  git init -q -b main
  commit deployed
  kubectl apply -R -f deploy
  kubectl patch configmap legacy -p '{"data": {"level": "debug"}}'
  git switch -qc change
  git rm -q deploy/api.yaml
  commit change
check: --base-ref main --fail-on overwrite -- kubectl apply -n $NS -f deploy
real:
- {comparison: change, kind: ConfigMap, name: api, edit: orphaned}
deploy: kubectl apply -f deploy
then: |
  gate() { exits "$1" driftsift check --base-ref main --fail-on overwrite -- kubectl apply -f deploy "${@:2}"; }
  gate 1 -R
  gate 0 -R -l 'tier!=old'
  gate 0 --prune --all | grep -q 'deletes ConfigMap'
