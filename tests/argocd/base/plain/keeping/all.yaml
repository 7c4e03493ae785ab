apiVersion: v1
kind: ConfigMap
metadata: {name: keeping-stays}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: keeping-leaves}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: keeping-marked, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
data: {a: b}
