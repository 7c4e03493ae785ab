about: The examples that docs/rules.md gives for the same value and for drift by content. None is drift.
files:
  crd.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: widgets.$NS.example.com}
    spec:
      group: $NS.example.com
      scope: Namespaced
      names: {kind: Widget, plural: widgets}
      versions:
        - name: v1
          served: true
          storage: true
          schema:
            openAPIV3Schema:
              type: object
              properties: {spec: {type: object, properties: {paused: {type: boolean}, replicas: {type: integer}}}}
  chart/Chart.yaml: '{apiVersion: v2, name: shop, version: 1.0.0}'
  chart/templates/all.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      replicas: 2
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          hostNetwork: false
          containers:
            - name: web
              image: web:1
              resources: {requests: {cpu: 0.5}}
              env: [{name: LOG_LEVEL, value: info}, {name: LOG_LEVEL, value: warn}]
    ---
    apiVersion: autoscaling/v2
    kind: HorizontalPodAutoscaler
    metadata: {name: web}
    spec: {minReplicas: 2, maxReplicas: 10, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}}
    ---
    apiVersion: v1
    kind: Service
    metadata: {name: web}
    spec: {selector: {app: web}, ports: [{port: 80}]}
    ---
    apiVersion: rbac.authorization.k8s.io/v1
    kind: Role
    metadata: {name: reader}
    rules: [{apiGroups: [''], resources: [pods], verbs: [list, get]}]
    ---
    apiVersion: $NS.example.com/v1
    kind: Widget
    metadata: {name: web}
    spec: {paused: false, replcas: 3}
setup: |
  kubectl apply -f crd.yaml
  until_true kubectl get widgets.$NS.example.com
  helm install shop ./chart --disable-openapi-validation
  kubectl patch role reader --type json -p '[{op: replace, path: /rules/0/verbs, value: [get, list]}]'
  kubectl patch deployment web --type json -p '[{op: remove, path: /spec/template/spec/containers/0/env/0}]'
  kubectl rollout restart deployment web
  kubectl patch deployment web --subresource scale --field-manager kube-controller-manager --type merge -p 'spec: {replicas: 6}'
  kubectl patch widgets.$NS.example.com web --field-manager acme-operator --type merge -p '
    metadata: {annotations: {seen: "true"}}
    spec: {paused: null}'
cleanup: kubectl delete -f crd.yaml --wait=false
check: --release shop
spurious: [respelled, unordered, empty, server-default, allocated, bookkeeping, rollout-restart, custom-zero,
  shadowed-variable, autoscaler, pruned, controller-addition]
