about: >-
  Two folders are two ApplySets, and the only object of one is deleted. It must not get the label of the other, whose
  next deploy would prune it.
files:
  one/a.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
  two/b.yaml: |
    {apiVersion: v1, kind: ConfigMap, metadata: {name: b}}
env: {KUBECTL_APPLYSET: "true"}
setup: |
  kubectl apply -n $NS --prune --applyset one -f one
  kubectl apply -n $NS --prune --applyset two -f two
  kubectl delete configmap b
check: -f one -f two
real:
  - {kind: ConfigMap, name: b}
then: |
  exits 1 driftsift repair -f one -f two --yes
  driftsift repair -f one -f two --yes --finding "$(finding '' -f one -f two)"
  kubectl apply -n $NS --prune --applyset one -f one
  kubectl get configmap b
