apiVersion: v1
kind: ConfigMap
metadata: {name: pruning-stays}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pruning-leaves}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: pruning-marked, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
data: {a: b}
