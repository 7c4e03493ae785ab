about: >-
  A pipeline applies the chart's definition before the install, so Helm skips it. That excuses nothing which a person
  writes to it afterwards.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: kiln
    version: 1.0.0
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data: {mode: live}
  chart/crds/firing.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: firings.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Firing, plural: firings}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties:
                spec:
                  type: object
                  properties: {heat: {type: integer, maximum: 1200}, glaze: {type: string, enum: [matt, gloss]}}
setup: |
  kubectl apply --server-side -f chart/crds
  helm install kiln ./chart
  kubectl patch crd firings.$NS.example.com --type json -p '[{"op": "replace", "value": 999,
    "path": "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties/heat/maximum"}]'
cleanup: kubectl delete crd firings.$NS.example.com --wait=false --ignore-not-found
check: --release $NS/kiln
real:
- {kind: CustomResourceDefinition, name: firings.$NS.example.com, path: maximum, by: kubectl-patch}
then: |
  sleep 1
  sed s/1200/998/ chart/crds/firing.yaml | kubectl apply --server-side --force-conflicts -f -
  exits 1 driftsift check --release $NS/kiln
