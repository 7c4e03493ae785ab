apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: pruning, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/pruning
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: keeping, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/keeping
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: emptied, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {prune: true}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/emptied
