about: >-
  A write through autoscaling/v1 moves the CPU metric to the end, and someone sorts a Role's verbs and
  two independent variables. None of these orders has a meaning.
source: https://github.com/argoproj/argo-cd/issues/11328
files:
  app.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - {name: web, image: "nginx:1.27", env: [{name: ZONE, value: b}, {name: MODE, value: live}]}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      maxReplicas: 4
      metrics:
        - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}
        - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 75}}}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: web}
    rules: [{apiGroups: [""], resources: [configmaps], verbs: [watch, list, get]}]
setup: |
  kubectl apply -f app.yaml
  kubectl patch horizontalpodautoscalers.v1.autoscaling web --field-manager rancher \
    -p '{"metadata": {"labels": {"cattle.io/creator": "norman"}}}'
  kubectl get hpa web -o 'jsonpath={.spec.metrics[0].resource.name}' | grep memory
  kubectl patch role web --type json -p '[{"op": "replace", "path": "/rules/0/verbs", "value": ["get", "list", "watch"]}]'
  kubectl patch deployment web --type json -p '[{"op": "move",
    "from": "/spec/template/spec/containers/0/env/1", "path": "/spec/template/spec/containers/0/env/0"}]'
check: --manifests app.yaml
