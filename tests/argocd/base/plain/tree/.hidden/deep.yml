apiVersion: v1
kind: ConfigMap
metadata: {name: hidden, namespace: other}
data: {a: b}
