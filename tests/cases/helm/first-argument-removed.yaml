about: >-
  A value takes the first of three arguments away, and a field from the second of two rules. The lists
  still have items at those positions, which is no sign that the chart is volatile.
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
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: web
              image: "nginx:1.27"
              args: [{{ if .Values.strict }}--verify, {{ end }}--port=80, --id={{ uuidv4 }}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: web}
    rules:
      - {apiGroups: [""], resources: [pods], verbs: [get]}
      - apiGroups: [""]
        resources: [secrets]
        verbs: [get]
        {{- if .Values.strict }}
        resourceNames: [login]
        {{- end }}
  releases.yaml: |
    releases:
      - {name: shop, namespace: $NS, chart: ./chart, values: {strict: false}}
setup: |
  helm install shop ./chart --set strict=true
check: --spec releases.yaml
real:
  - {comparison: change, kind: Release, name: shop, path: values.strict}
  - {comparison: change, kind: Deployment, name: web, path: args}
  - {comparison: change, kind: Role, name: web, path: resourceNames}
