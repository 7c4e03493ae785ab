about: >-
  The manifests are a List that was saved from another cluster, with its uids, versions, revision,
  managed fields and status. The live objects have the same content and their own bookkeeping.
source: https://github.com/argoproj/argo-cd/issues/3008
files:
  export.yaml: |
    apiVersion: v1
    kind: List
    metadata: {resourceVersion: ""}
    items:
      - apiVersion: apps/v1
        kind: Deployment
        metadata:
          name: web
          namespace: $NS
          uid: 11111111-2222-4333-8444-555555555555
          resourceVersion: "880412"
          generation: 17
          creationTimestamp: "2023-05-04T09:00:00Z"
          annotations:
            deployment.kubernetes.io/revision: "9"
            kubectl.kubernetes.io/last-applied-configuration: |
              {"apiVersion":"apps/v1","kind":"Deployment","metadata":{"name":"web"}}
          managedFields:
            - {manager: helm, operation: Update, apiVersion: apps/v1, fieldsType: FieldsV1, fieldsV1: {"f:spec": {}}}
        spec:
          replicas: 2
          selector: {matchLabels: {app: web}}
          template:
            metadata: {labels: {app: web}, creationTimestamp: null}
            spec:
              containers: [{name: web, image: "nginx:1.27", resources: {}}]
        status: {observedGeneration: 17, replicas: 2, readyReplicas: 2}
setup: |
  kubectl create deployment web --image nginx:1.27 --replicas 2 --dry-run=client -o yaml |
    sed '/^  labels:/,+1d; s/name: nginx/name: web/' | kubectl apply -f -
  until_true sh -c 'kubectl get deployment web -o yaml | grep kubernetes.io/revision'
check: --manifests export.yaml
