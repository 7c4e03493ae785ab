apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: tree, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/tree
    directory: {recurse: true, exclude: '{drafts/*,none}'}
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: flat, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/flat
