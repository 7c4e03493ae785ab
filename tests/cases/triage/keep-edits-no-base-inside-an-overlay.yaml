about: A base lies inside the overlay's folder under any name, and another overlay or a Flux Kustomization uses it, so
  keep leaves it alone. A manifest that others reach only through the overlay is edited in place.
files:
  kustomization.yaml: |
    resources: [common, own, inner]
  common/kustomization.yaml: |
    resources: [web.yaml]
  common/web.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 1
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: main
              image: example.com/shop:1.4
  own/kustomization.yaml: |
    resources: [worker.yaml]
  inner/kustomization.yaml: |
    resources: [mailer.yaml]
  clusters/staging.yaml: |
    {apiVersion: kustomize.toolkit.fluxcd.io/v1, kind: Kustomization, metadata: {name: mailer}, spec: {path: ./inner}}
  .envs/staging/kustomization.yaml: |
    resources: [../../common]
  canary/kustomization.yaml: |
    resources: [..]
setup: |
  sed 's/web/worker/' common/web.yaml >own/worker.yaml
  sed 's/web/mailer/' common/web.yaml >inner/mailer.yaml
  git init -q -b main
  commit deployed
  kubectl apply -k .
  kubectl scale deployment web worker mailer --replicas 7
check: -- kubectl apply -k .
real:
  - {kind: Deployment, name: web, path: replicas}
  - {kind: Deployment, name: worker, path: replicas}
  - {kind: Deployment, name: mailer, path: replicas}
then: |
  driftsift keep --yes -- kubectl apply -k .
  git diff --quiet common inner
  grep -q 'replicas: 7' own/worker.yaml
  kubectl apply -k .
  is 7 deployment/web '{.spec.replicas}'
