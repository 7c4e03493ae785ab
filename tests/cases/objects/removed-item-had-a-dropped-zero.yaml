about: Items are removed by hand after a server-side apply. Each held a zero that the server dropped, which stays in the applier's
  entry. That is no sign of admission.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "nginx:1.27", livenessProbe: {httpGet: {port: 80}, initialDelaySeconds: 0}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b}
    spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: c, image: "nginx:1.27", volumeMounts: [{name: v, mountPath: /v, readOnly: false}]}], volumes: [{name: v, emptyDir: {}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c}
    spec: {selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: c, image: "nginx:1.27"}], initContainers: [{name: i, image: x, env: [], resources: {}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27", env: [{name: A, value: ""}, {name: B, value: b}]}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e}
    spec: {selector: {matchLabels: {app: e}}, template: {metadata: {labels: {app: e}}, spec: {containers: [{name: c, image: "nginx:1.27", securityContext: {runAsNonRoot: true, capabilities: {add: [], drop: [ALL]}}}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: f}
    spec: {selector: {matchLabels: {app: f}}, template: {metadata: {labels: {app: f}}, spec: {containers: [{name: c, image: "nginx:1.27"}], nodeSelector: {a: b}, tolerations: [{key: a, operator: Exists}], volumes: [{name: v, emptyDir: {}}]}}}
setup: |
  kubectl apply -f app.yaml
  kubectl apply --server-side -f app.yaml
  kubectl patch deploy a --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/livenessProbe"}]'
  kubectl patch deploy b --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/volumeMounts"}]'
  kubectl patch deploy c --type json -p '[{"op":"remove","path":"/spec/template/spec/initContainers"}]'
  kubectl patch deploy d --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/env/0"}]'
  kubectl patch deploy e --type json -p '[{"op":"remove","path":"/spec/template/spec/containers/0/securityContext"}]'
  kubectl patch deploy f --type json -p '[{"op":"remove","path":"/spec/template/spec/nodeSelector"}]'
  kubectl patch deploy f --type json -p '[{"op":"remove","path":"/spec/template/spec/tolerations"}]'
  kubectl patch deploy f --type json -p '[{"op":"remove","path":"/spec/template/spec/volumes"}]'
check: --manifests app.yaml
real:
- kind: Deployment
  name: a
  path: livenessProbe
- kind: Deployment
  name: b
  path: volumeMounts
- kind: Deployment
  name: c
  path: initContainers
- kind: Deployment
  name: d
  path: A
- kind: Deployment
  name: e
  path: runAsNonRoot
- kind: Deployment
  name: e
  path: drop
- kind: Deployment
  name: f
  path: nodeSelector
- kind: Deployment
  name: f
  path: tolerations
- kind: Deployment
  name: f
  path: volumes
