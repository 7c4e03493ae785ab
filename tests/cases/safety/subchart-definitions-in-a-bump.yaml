about: >-
  A bump gives a subchart's definition a field, and brings a second definition. Helm has no record of either, and the cluster
  is as Helm left it, so both are changes and neither is drift. Applying them ahead of the upgrade leaves nothing to say.
files:
  definition: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: PLURAL.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: KIND, plural: PLURAL}
      versions:
        - name: v1
          served: true
          storage: true
          schema: {openAPIV3Schema: {type: object, properties: {FIELDS}}}
  chart/Chart.yaml: |
    {apiVersion: v2, name: kiln, version: 1.0.0}
  chart/templates/settings.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: settings}}
  chart/charts/types/Chart.yaml: |
    {apiVersion: v2, name: types, version: 0.0.0}
  releases.yaml: |
    releases: [{name: kiln, namespace: $NS, chart: ./chart}]
setup: |
  crds=chart/charts/types/crds
  define() { sed "s/PLURAL/$1/g; s/KIND/$2/; s/FIELDS/$3/" definition >$crds/$1.yaml; }
  mkdir $crds
  define firings Firing 'heat: {type: integer}'
  helm install kiln ./chart
  define firings Firing 'heat: {type: integer}, glaze: {type: string}'
  define shelves Shelf 'width: {type: integer}'
  sed -i s/1.0.0/2.0.0/ chart/Chart.yaml
cleanup: kubectl delete crd firings.$NS.example.com shelves.$NS.example.com --wait=false --ignore-not-found
check: --spec releases.yaml
real:
- {comparison: change, kind: Release, name: kiln, path: version}
- {comparison: change, kind: CustomResourceDefinition, name: firings.$NS.example.com, path: glaze, failsDeploy: false}
- {comparison: change, kind: CustomResourceDefinition, name: shelves.$NS.example.com, edit: added}
shown: [apply the definition yourself]
then: |
  kubectl apply --server-side --force-conflicts -f chart/charts/types/crds
  driftsift check --spec releases.yaml >report.txt
  test "$(grep -c example.com report.txt)" = 0
