about: Two workloads have one image, and only one has been given another. An entry in images would move both, so keep
  adds to the patch that stands in the kustomization. A generated ConfigMap would get another name, and is declined.
files:
  base/kustomization.yaml: |
    resources: [web.yaml, worker.yaml]
    configMapGenerator: [{name: settings, literals: [level=info]}]
  base/web.yaml: |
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
              env:
                - {name: MODE, value: live}
                - {name: DEBUG, value: "on"}
  prod/kustomization.yaml: |
    resources: [../base]
    patches:
      - target: {kind: Deployment, name: web}
        patch: |-
          # Two zones.
          - op: replace
            path: /spec/replicas
            value: 2
setup: |
  sed 's/web/worker/' base/web.yaml >base/worker.yaml
  git init -q -b main
  commit deployed
  kubectl apply -k prod
  kubectl set image deployment/web main=example.com/shop:1.4.1
  kubectl scale deployment web --replicas 5
check: -- kubectl apply -k prod
real:
  - {kind: Deployment, name: web, path: image}
  - {kind: Deployment, name: web, path: replicas}
then: |
  kubectl patch "$(kubectl get configmap -o name | grep settings)" -p '{"data": {"level": "debug"}}'
  exits 1 driftsift keep --yes -- kubectl apply -k prod >../said.txt
  grep -q generator ../said.txt
  [[ $(git status --porcelain) == ' M prod/kustomization.yaml' ]]
  exits 1 grep -qe ^images -e ^replicas prod/kustomization.yaml
  grep -q '# Two zones.' prod/kustomization.yaml
  kubectl apply -k prod
  is '5 example.com/shop:1.4.1' deployment/web '{.spec.replicas} {..image}'
  is '1 example.com/shop:1.4' deployment/worker '{.spec.replicas} {..image}'
