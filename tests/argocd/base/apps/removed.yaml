apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: cascading, namespace: argocd, finalizers: [resources-finalizer.argocd.argoproj.io]}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/cascading
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: abandoned, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/abandoned
