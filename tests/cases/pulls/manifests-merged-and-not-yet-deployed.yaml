about: The last deploy failed or was skipped, so the cluster has the commit before the base. That is no drift, and does
  not stop the next deploy. A hotfix still does.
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
  sleep 1
  sed -i 's/level: info/level: warn, mode: fast/' deploy/web.yaml
  sed "s/name: api/name: new/" deploy/api.yaml >deploy/new.yaml
  commit merged
  sed -i s/info/error/ deploy/api.yaml
  commit pushed
check: --manifests deploy --base-ref HEAD~1 --fail-on overwrite
real:
- {comparison: change, kind: ConfigMap, name: web, path: level, inBase: true}
- {comparison: change, kind: ConfigMap, name: web, path: mode, inBase: true}
- {comparison: change, kind: ConfigMap, name: new, edit: added, inBase: true}
- {comparison: change, kind: ConfigMap, name: api, path: level, inBase: false}
then: |
  git show HEAD~2:deploy/web.yaml | sed s/info/debug/ | kubectl apply -f -
  exits 1 driftsift check --manifests deploy --base-ref HEAD~1 --fail-on overwrite
