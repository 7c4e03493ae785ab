about: >-
  Someone applies an edited copy of the manifest, under the deployer's own manager name. Ownership looks
  as it would after admission, but the last-applied annotation shows that these values were sent.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: api}
    spec:
      selector: {matchLabels: {app: api}}
      template:
        metadata: {labels: {app: api}}
        spec:
          containers:
            - name: api
              image: "example.com/api:7"
              env:
                - {name: REGION, value: north}
setup: |
  kubectl apply -f app.yaml
  sed 's/api:7/api:7-hotfix/; $a\            - {name: TRACE, value: all}' app.yaml | kubectl apply -f -
check: --manifests app.yaml
real:
  - {kind: Deployment, name: api, path: image, by: kubectl-client-side-apply}
  - {kind: Deployment, name: api, path: TRACE, by: kubectl-client-side-apply}
