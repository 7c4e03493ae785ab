apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: patched, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/patched
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: applied, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}, syncOptions: [ServerSideApply=true]}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/applied
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: replaced, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}, syncOptions: [Replace=true]}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/replaced
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: respecting, namespace: argocd}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}, syncOptions: [RespectIgnoreDifferences=true]}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/respecting
  ignoreDifferences: [{kind: ConfigMap, jsonPointers: [/data/tuned]}]
---
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: narrowed, namespace: argocd, annotations: {argocd.argoproj.io/manifest-generate-paths: .}}
spec:
  project: default
  destination: {name: in-cluster, namespace: shop}
  syncPolicy: {automated: {}}
  source:
    repoURL: git://localhost/acme/fleet.git
    path: plain/narrowed
