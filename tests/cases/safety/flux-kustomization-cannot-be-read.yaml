about: >-
  A role may not get the Kustomization, which could ignore an edit or be suspended. It passes while nobody has edited
  anything, though some program has added a field. An edit is then unchecked, and is not called real.
alone: true
files:
  flux.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: kustomizations.kustomize.toolkit.fluxcd.io}
    spec:
      group: kustomize.toolkit.fluxcd.io
      scope: Namespaced
      names: {kind: Kustomization, plural: kustomizations}
      versions:
        - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
  app.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: settings
      labels: {kustomize.toolkit.fluxcd.io/name: shop, kustomize.toolkit.fluxcd.io/namespace: $NS}
    data: {level: info}
setup: |
  kubectl apply -f flux.yaml
  until_true kubectl get kustomizations
  kubectl apply --server-side --field-manager kustomize-controller -f app.yaml
  kubectl patch configmap settings --field-manager stamper -p 'data: {stamp: one}'
  kubectl create role narrow --verb get,list --resource configmaps
  kubectl create rolebinding narrow --role narrow --user narrow
  until_true kubectl auth can-i list configmaps --as narrow
cleanup: kubectl delete -f flux.yaml
check: --manifests app.yaml
unknown:
- {kind: ConfigMap, name: settings, path: stamp}
then: |
  kubectl config view --minify --flatten >narrow
  kubectl --kubeconfig narrow config set "users.$(kubectl config view --minify -o 'jsonpath={.users[0].name}').act-as" narrow
  driftsift check --manifests app.yaml --kubeconfig narrow
  kubectl patch configmap settings -p 'data: {level: trace}'
  exits 1 driftsift check --manifests app.yaml
  exits 3 driftsift check --manifests app.yaml --kubeconfig narrow
