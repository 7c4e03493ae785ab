about: 'A failed upgrade adds a variable. The next upgrade starts from revision 1, succeeds, and so leaves it behind under
  Helm''s name. It is in no deployed manifest: drift, never admission.'
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/values.yaml: |
    {}
  chart/templates/a.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: a}{{ if .Values.hang }}, {name: B, value: b}{{ end }}]}], {{ if .Values.hang }}hostPID: true, tolerations: [{operator: Exists}], {{ end }}dnsPolicy: Default}}}
    ---
    {{ if .Values.hang }}
    apiVersion: batch/v1
    kind: Job
    metadata: {name: h, annotations: {helm.sh/hook: post-upgrade}}
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: a, image: a}]}}}
    {{ end }}
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm install app ./chart
  if helm upgrade app ./chart --set hang=true --timeout 1s; then exit 1; fi
  helm upgrade app ./chart --reset-values
check: --release app
real:
- kind: Deployment
  name: d
  path: B
- kind: Deployment
  name: d
  path: hostPID
- kind: Deployment
  name: d
  path: tolerations
