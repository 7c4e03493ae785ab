about: >-
  A script sets the CPU targets of three autoscalers through autoscaling/v1, where the field has another
  name. In v2, which declares them, metrics appear that nobody seems to own, and they are not admission's.
  A fourth is declared in v1, and a person gives it a target through v2.
files:
  app.yaml: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec:
      maxReplicas: 3
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
      metrics: [{type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 60}}}]
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: worker}
    spec:
      maxReplicas: 3
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: worker}
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: mail}
    spec:
      maxReplicas: 3
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: mail}
      metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 60}}}]
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: old}
    spec:
      maxReplicas: 3
      scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: old}
setup: |
  kubectl apply -f app.yaml
  for name in web worker mail; do
    kubectl patch horizontalpodautoscalers.v1.autoscaling $name --field-manager OpenAPI-Generator -p 'spec: {targetCPUUtilizationPercentage: 20}'
  done
  kubectl patch horizontalpodautoscalers.v2.autoscaling old -p '
    spec: {metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 20}}}]}'
check: --manifests app.yaml
real:
  - {kind: HorizontalPodAutoscaler, name: web, path: metrics, by: OpenAPI-Generator}
  - {kind: HorizontalPodAutoscaler, name: worker, path: metrics, by: OpenAPI-Generator}
  - {kind: HorizontalPodAutoscaler, name: mail, path: metrics, by: OpenAPI-Generator}
  - {kind: HorizontalPodAutoscaler, name: old, path: targetCPUUtilizationPercentage, by: kubectl-patch}
