apiVersion: v1
kind: ConfigMap
metadata: {name: draft}
data: {a: b}
