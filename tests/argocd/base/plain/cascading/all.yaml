apiVersion: v1
kind: ConfigMap
metadata: {name: cascading, annotations: {argocd.argoproj.io/sync-options: Prune=false}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cascading-marked, annotations: {argocd.argoproj.io/sync-options: Delete=false}}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: cascading-kept, annotations: {helm.sh/resource-policy: keep}}
data: {a: b}
