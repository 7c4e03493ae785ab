about: >-
  A CI job passes the path of its own temporary kubeconfig. The reviewer's machine has no such file, and has a
  kubeconfig with the same context. The "Undo it" command must work there.
files:
  deploy/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1.4
setup: |
  kubectl apply -f deploy
  kubectl set image deployment/web main=example.com/web:hotfix
check: --manifests deploy
real:
  - {kind: Deployment, name: web, path: image}
then: |
  runner=$(mktemp -d); cp "$KUBECONFIG" "$runner/kubeconfig"
  offered=$(undo_it --manifests deploy --kubeconfig "$runner/kubeconfig")
  rm -r "$runner"
  eval "$offered"
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
