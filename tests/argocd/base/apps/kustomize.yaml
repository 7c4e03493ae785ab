apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: built, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: overlay
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: edited, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: overlay
    kustomize:
      namePrefix: app-
      nameSuffix: -eu
      namespace: other
      images: ['example.com/web:3', 'example.com/proxy=*:$ARGOCD_APP_NAME']
      replicas: [{name: web, count: 0}]
      commonLabels: {by: $ARGOCD_APP_NAME}
      commonAnnotations: {owner: $ARGOCD_APP_NAME}
      forceCommonAnnotations: true
      components: [../component, ../absent]
      ignoreMissingComponents: true
      patches:
        - target: {kind: Deployment}
          patch: '[{"op": "add", "path": "/spec/minReadySeconds", "value": 5}]'
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: labelled, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: overlay
    kustomize:
      namePrefix: labelled-
      images: ['example.com/web=localhost:5000/web', 'example.com/proxy@sha256:0123456789abcdef0123456789abcdef0123456789abcdef0123456789abcdef']
      commonLabels: {tier: front}
      labelWithoutSelector: true
      labelIncludeTemplates: true
