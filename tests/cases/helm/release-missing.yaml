about: >-
  The release was uninstalled. Another one, whose name starts the same way, is healthy and does not
  stand in for it.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: shop
    version: 1.0.0
  chart/templates/settings.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata:
      name: {{ .Release.Name }}
    data:
      mode: live
setup: |
  helm install shop ./chart
  helm install shop-canary ./chart
  helm uninstall shop
check: --release shop --release shop-canary
real:
  - {kind: Release, name: shop}
