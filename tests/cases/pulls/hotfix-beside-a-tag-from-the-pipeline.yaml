about: Each deploy sets another tag, which stays a change of this run. The memory that someone raised by hand is drift
  all the same, though the branch sets it too.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/values.yaml: |
    tag: "1.4"
    memory: 256Mi
    app: shop
  chart/templates/app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: {{ .Release.Name }} }
    spec:
      selector: {matchLabels: {app: {{ .Values.app }} }}
      template:
        metadata:
          labels: {app: {{ .Values.app }} }
        spec:
          containers:
            - name: main
              image: "example.com/shop:{{ .Values.tag }}"
              resources: {limits: {memory: {{ .Values.memory }} }}
  prod.yaml: |
    memory: 512Mi
setup: |
  git init -q -b main
  commit deployed
  helm install shop ./chart -f prod.yaml --set tag=build-1
  helm upgrade shop ./chart -f prod.yaml --set tag=build-2
  helm upgrade shop ./chart --reuse-values --set memory=2Gi
  git switch -qc change
  echo 'memory: 768Mi' >prod.yaml
  commit change
check: --base-ref main -- helm upgrade shop ./chart -f prod.yaml --set tag=build-3
real:
- {kind: Deployment, name: shop, path: memory, overwritten: true}
- {kind: Release, name: shop, path: memory}
- {comparison: change, kind: Deployment, name: shop, path: memory, inBase: false}
- {comparison: change, kind: Deployment, name: shop, path: image, inBase: false}
- {comparison: change, kind: Release, name: shop, inBase: false}
