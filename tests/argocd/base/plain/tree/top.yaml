apiVersion: v1
kind: ConfigMap
metadata: {name: top}
data: {a: b}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: skipped, annotations: {argocd.argoproj.io/hook: Skip}}
data: {a: b}
