about: The pipeline applies only the files that a merge changes, so the hotfix in the other one stays.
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
setup: |
  git init -q -b main
  commit deployed
  kubectl apply -f deploy
  kubectl patch configmap web -p '{"data": {"level": "debug"}}'
  git switch -qc change
  sed -i s/info/warn/ deploy/api.yaml
  commit change
check: --manifests deploy --base-ref main --deploys changed --fail-on overwrite
exit: 0
real:
- {comparison: change, kind: ConfigMap, name: api, path: level}
- {kind: ConfigMap, name: web, path: level, overwritten: false}
then: |
  exits 1 driftsift check --manifests deploy --base-ref main --fail-on overwrite
