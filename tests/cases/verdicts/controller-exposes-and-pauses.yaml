about: >-
  A program that is merely named like a controller overrides defaults that the manifests rely on. It
  opens a Service to the outside, pauses a Deployment and points a host name elsewhere. None of that is
  excused by its name, while its label is.
files:
  app.yaml: |
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec: {containers: [{name: web, image: 'web:1'}]}
setup: |
  kubectl apply -f app.yaml
  kubectl patch service web --field-manager manager -p 'spec: {type: NodePort}'
  kubectl patch deployment web --field-manager manager -p '
    metadata: {labels: {seen: "true"}}
    spec:
      paused: true
      template: {spec: {hostAliases: [{ip: 192.0.2.7, hostnames: [db]}]}}'
check: --manifests app.yaml
unknown:
  - {kind: Service, name: web, path: type}
  - {kind: Deployment, name: web, path: paused}
  - {kind: Deployment, name: web, path: hostAliases}
spurious: [controller-addition]
