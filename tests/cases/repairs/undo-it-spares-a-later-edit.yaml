about: >-
  A report shows a debug image and offers "Undo it". Before anyone runs that command, the image is changed again, to a
  security fix that the reviewer never saw. The old command must leave it. The command in a new report still works.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/web.yaml: |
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
  helm install shop ./chart
  kubectl set image deployment/web main=example.com/web:debug
check: --release shop
real:
  - {kind: Deployment, name: web, path: image}
then: |
  reviewed=$(undo_it --release shop)
  kubectl set image deployment/web main=example.com/web:1.4-security-fix
  eval "$reviewed" || true
  is example.com/web:1.4-security-fix deployment/web '{.spec.template.spec.containers[0].image}'
  eval "$(undo_it --release shop)"
  is example.com/web:1.4 deployment/web '{.spec.template.spec.containers[0].image}'
