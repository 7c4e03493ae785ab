about: >-
  A key was added by hand, and a branch that is not merged declares it too. If a repair handed the key to the deployer,
  the next deploy of main would delete it.
files:
  settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: settings}
    data:
      mode: live
setup: |
  git init -q -b main; commit deployed
  kubectl apply --server-side -f settings.yaml
  kubectl patch configmap settings -p 'data: {hotfix: kept}'
  git checkout -qb next
  echo '  hotfix: kept' >>settings.yaml
  commit unmerged
check: --manifests settings.yaml
then: |
  driftsift repair -f settings.yaml --yes
  git checkout -q main
  kubectl apply --server-side -f settings.yaml
  is kept configmap/settings '{.data.hotfix}'
