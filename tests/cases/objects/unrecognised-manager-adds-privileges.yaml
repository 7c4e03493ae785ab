about: An unrecognised manager adds a privilege or access in less usual forms. Each is unknown; its harmless variable is spurious.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {app: a}}, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b}
    spec: {selector: {matchLabels: {app: b}}, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: c}
    spec: {selector: {matchLabels: {app: c}}, template: {metadata: {labels: {app: c}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: d}
    spec: {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: e}
    spec: {selector: {matchLabels: {app: e}}, template: {metadata: {labels: {app: e}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: f}
    spec: {selector: {matchLabels: {app: f}}, template: {metadata: {labels: {app: f}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: g}
    spec: {selector: {matchLabels: {app: g}}, template: {metadata: {labels: {app: g}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: h}
    spec: {selector: {matchLabels: {app: h}}, template: {metadata: {labels: {app: h}}, spec: {containers: [{name: c, image: "nginx:1.27", securityContext: {capabilities: {add: [CHOWN]}}}]}}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: r}
    rules: [{apiGroups: [""], resources: [pods], verbs: [get]}]
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: RoleBinding
    metadata: {name: rb}
    roleRef: {kind: Role, name: r}
setup: |
  kubectl apply -f app.yaml
  kubectl patch deploy a --field-manager=some-operator -p '{"spec":{"template":{"spec":{"containers":[{"name":"c","securityContext":{"privileged":true}}]}}}}'
  kubectl patch deploy b --field-manager=some-operator -p '{"spec":{"template":{"spec":{"initContainers":[{"name":"i","image":"x"}]}}}}'
  kubectl patch deploy c --field-manager=some-operator -p '{"spec":{"template":{"spec":{"volumes":[{"name":"v","hostPath":{"path":"/"}}]}}}}'
  kubectl patch deploy d --field-manager=some-operator -p '{"spec":{"template":{"spec":{"containers":[{"name":"c","securityContext":{"capabilities":{"add":["SYS_ADMIN"]}}}]}}}}'
  kubectl patch deploy e --field-manager=some-operator -p '{"spec":{"template":{"spec":{"serviceAccountName":"admin"}}}}'
  kubectl patch deploy f --field-manager=some-operator -p '{"spec":{"template":{"spec":{"containers":[{"name":"c","securityContext":{"seccompProfile":{"type":"Unconfined"}}}]}}}}'
  kubectl patch deploy g --field-manager=some-operator -p '{"spec":{"template":{"spec":{"containers":[{"name":"c","env":[{"name":"A","value":"b"}]}]}}}}'
  kubectl patch deploy h --field-manager=some-operator -p '{"spec":{"template":{"spec":{"containers":[{"name":"c","securityContext":{"capabilities":{"add":["CHOWN","SYS_ADMIN"]}}}]}}}}'
  kubectl patch role r --field-manager=x --type json -p '[{"op":"add","path":"/rules/0/verbs/-","value":"delete"}]'
  kubectl patch rolebinding rb --field-manager=x --type merge -p '{"subjects":[{"kind":"User","name":"u"}]}'
check: --manifests app.yaml
unknown:
- kind: Deployment
  name: a
- kind: Deployment
  name: b
- kind: Deployment
  name: c
- kind: Deployment
  name: d
- kind: Deployment
  name: e
- kind: Deployment
  name: f
- kind: Deployment
  name: h
- kind: Role
  name: r
- kind: RoleBinding
  name: rb
