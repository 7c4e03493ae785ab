about: >-
  Someone suspends a HelmRelease and hotfixes its ConfigMap. That has drifted, and no merge overwrites it for as long as
  Flux leaves the release alone.
alone: true
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: helmreleases.helm.toolkit.fluxcd.io}
    spec:
      group: helm.toolkit.fluxcd.io
      scope: Namespaced
      names: {kind: HelmRelease, plural: helmreleases}
      versions:
        - {name: v2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  chart/Chart.yaml: |
    {apiVersion: v2, name: shop, version: 1.0.0}
  chart/templates/all.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: api
      labels: {helm.toolkit.fluxcd.io/name: shop, helm.toolkit.fluxcd.io/namespace: $NS}
    data: {level: info}
  release.yaml: |
    {apiVersion: helm.toolkit.fluxcd.io/v2, kind: HelmRelease, metadata: {name: shop}, spec: {suspend: true}}
  releases.yaml: |
    releases: [{name: shop, namespace: $NS, chart: ./chart}]
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl apply -f release.yaml
  helm install shop ./chart
  kubectl patch configmap api -p 'data: {level: trace}'
cleanup: kubectl delete -f crd.yaml
check: --spec releases.yaml
real:
- {kind: ConfigMap, name: api, path: level, overwritten: false}
