about: >-
  Argo CD syncs server-side, so it keeps no copy. Its writes and its status are imitated. In web, a person removes the
  declared variable DATABASE_URL and sets it again with another value, so the person owns the whole item and Argo CD
  says OutOfSync. Removing the item leaves web with no database. In worker a variable was only added, Argo CD says
  Synced, and the repair still removes that one.
alone: true
files:
  definition.yaml: |
    apiVersion: apiextensions.k8s.io/v1
    kind: CustomResourceDefinition
    metadata: {name: applications.argoproj.io}
    spec:
      group: argoproj.io
      scope: Namespaced
      names: {kind: Application, plural: applications}
      versions:
        - name: v1alpha1
          served: true
          storage: true
          schema:
            openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}
  application.yaml: |
    apiVersion: argoproj.io/v1alpha1
    kind: Application
    metadata: {name: shop}
    spec:
      destination: {name: in-cluster, namespace: $NS}
      syncPolicy: {syncOptions: [ServerSideApply=true]}
    status:
      sync: {status: OutOfSync, revision: abc123}
      history: [{revision: abc123}]
      operationState: {phase: Succeeded}
      resources:
        - {group: apps, version: v1, kind: Deployment, namespace: $NS, name: web, status: OutOfSync}
        - {group: apps, version: v1, kind: Deployment, namespace: $NS, name: worker, status: Synced}
  synced.yaml: |
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata:
          labels: {app: web}
        spec:
          containers:
            - name: main
              image: example.com/web:1.4
              env: [{name: MODE, value: live}, {name: DATABASE_URL, value: db.example.com}]
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: worker}
    spec:
      selector: {matchLabels: {app: worker}}
      template:
        metadata:
          labels: {app: worker}
        spec:
          containers:
            - name: main
              image: example.com/worker:1.4
              env: [{name: MODE, value: live}]
setup: |
  kubectl apply -f definition.yaml
  until_true kubectl apply -f application.yaml
  kubectl apply --server-side --field-manager argocd-controller -f synced.yaml
  kubectl set env deployment/web DATABASE_URL-
  kubectl set env deployment/web DATABASE_URL=standby.example.com
  kubectl set env deployment/worker TRACE=on
cleanup: kubectl delete -f definition.yaml
check: --argocd --namespace $NS
noticed:
  - {kind: Deployment, name: web, path: env}
  - {kind: Deployment, name: worker, path: env}
then: |
  driftsift repair --argocd --namespace $NS --yes || true
  is 'MODE DATABASE_URL' deployment/web '{.spec.template.spec.containers[0].env[*].name}'
  is MODE deployment/worker '{.spec.template.spec.containers[0].env[*].name}'
