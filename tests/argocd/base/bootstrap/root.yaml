apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: root, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: argocd}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: apps
