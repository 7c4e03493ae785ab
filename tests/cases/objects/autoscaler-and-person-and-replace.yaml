about: An autoscaler targets each Deployment. A person scales one within range, and a different controller scales another
  past the maximum.
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: a}
    spec: {selector: {matchLabels: {app: a}}, replicas: 2, template: {metadata: {labels: {app: a}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: b}
    spec: {selector: {matchLabels: {app: b}}, replicas: 2, template: {metadata: {labels: {app: b}}, spec: {containers: [{name: c, image: "nginx:1.27"}]}}}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: a}}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: b}
    spec: {maxReplicas: 5, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: b}}
setup: |
  kubectl apply -f app.yaml
  kubectl scale deploy a --replicas 4
  kubectl patch deploy b --field-manager python-script -p '{"spec":{"replicas":4}}'
check: --manifests app.yaml
real:
- kind: Deployment
  name: a
  path: replicas
- kind: Deployment
  name: b
  path: replicas
