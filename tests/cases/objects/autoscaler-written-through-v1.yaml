about: A person changes an autoscaler's maximum through autoscaling/v1, which moves its CPU metric. Another is declared in
  v1 and gains a metric through v2.
files:
  app.yaml: |
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: a}
    spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: x}, metrics: [{type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 50}}}, {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 60}}}]}
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: b}
    spec: {maxReplicas: 3, targetCPUUtilizationPercentage: 50, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: z}}
    ---
    apiVersion: autoscaling/v1
    kind: HorizontalPodAutoscaler
    metadata: {name: c}
    spec: {maxReplicas: 3, targetCPUUtilizationPercentage: 50, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: w}}
setup: |
  kubectl apply -f app.yaml
  kubectl patch horizontalpodautoscalers.v1.autoscaling a -p '{"spec":{"maxReplicas":4}}'
  kubectl patch hpa.v2.autoscaling b --type json -p '[{"op":"add","path":"/spec/metrics/-","value":{"type":"Resource","resource":{"name":"memory","target":{"type":"Utilization","averageUtilization":60}}}}]'
  kubectl patch hpa.v2.autoscaling c -p '{"spec":{"behavior":{"scaleDown":{"selectPolicy":"Disabled"}}}}'
check: --manifests app.yaml
real:
- kind: HorizontalPodAutoscaler
  name: a
  path: maxReplicas
- kind: HorizontalPodAutoscaler
  name: b
- kind: HorizontalPodAutoscaler
  name: c
