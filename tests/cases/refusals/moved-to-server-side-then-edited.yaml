about: >-
  The move to server-side apply leaves an entry that holds only the last-applied annotation. That is no controller that
  forces its way, so the next apply fails on a hand edit.
files:
  app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {timeout: 30s, retries: "3"}
setup: |
  kubectl apply -f app.yaml
  kubectl apply --server-side -f app.yaml
  # Entries are in the order of their times, which have whole seconds.
  sleep 1
  sed -i 's/"3"/"4"/' app.yaml
  kubectl apply --server-side -f app.yaml
  kubectl patch configmap settings -p '{"data": {"timeout": "90s"}}'
check: --manifests app.yaml --base-manifests app.yaml
deploy: kubectl apply --server-side -f app.yaml
real:
- {kind: ConfigMap, name: settings, path: timeout, failsDeploy: true}
