about: keep writes to the overlay that was named, in its images, its replicas and the patch that it has. An object
  with no patch gets a new one. The base, and so the other overlay, stay as they are.
files:
  base/kustomization.yaml: 'resources: [web.yaml, settings.yaml]'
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
  base/settings.yaml: '{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {level: info, old: unused}}'
  staging/kustomization.yaml: 'resources: [../base]'
  prod/kustomization.yaml: |
    namePrefix: prod-
    resources:
      - ../base
    images:
      - name: example.com/shop
        newTag: "1.5" # the release
    patches:
      - path: memory.yaml
  prod/memory.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata:
      name: web
    spec:
      template:
        spec:
          containers:
            - name: main
              resources:
                limits:
                  memory: 512Mi # for the cache
setup: |
  git init -q -b main
  commit deployed
  kubectl apply -k prod
  kubectl set image deployment/prod-web main=example.com/shop:1.10
  kubectl scale deployment prod-web --replicas 5
  kubectl set resources deployment prod-web --limits memory=2Gi
  kubectl set env deployment/prod-web POOL=40 DEBUG-
  kubectl patch configmap prod-settings -p '{"data": {"level": "debug", "old": null}}'
check: --manifests prod
real:
  - {kind: Deployment, name: prod-web, path: image}
  - {kind: Deployment, name: prod-web, path: replicas}
  - {kind: Deployment, name: prod-web, path: memory}
  - {kind: Deployment, name: prod-web, path: POOL}
  - {kind: Deployment, name: prod-web, path: DEBUG}
  - {kind: ConfigMap, name: prod-settings, path: level}
  - {kind: ConfigMap, name: prod-settings, path: old}
then: |
  driftsift keep --manifests "$PWD/prod" --yes
  [[ $(git status --porcelain | tr '\n' ,) == ' M prod/kustomization.yaml, M prod/memory.yaml,?? prod/settings-configmap-patch.yaml,' ]]
  grep -qx '    newTag: "1.10" # the release' prod/kustomization.yaml
  grep -qx '    count: 5' prod/kustomization.yaml
  grep -qx '              memory: 2Gi # for the cache' prod/memory.yaml
  pods=$(kubectl get deployment prod-web -o jsonpath='{.spec.replicas} {.spec.template}')
  kubectl apply -k prod
  is "$pods" deployment/prod-web '{.spec.replicas} {.spec.template}'
  driftsift check --manifests prod
