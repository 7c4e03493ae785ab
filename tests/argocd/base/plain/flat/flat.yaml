apiVersion: v1
kind: ConfigMap
metadata: {name: flat}
data: {a: b}
