apiVersion: v1
kind: ConfigMap
metadata: {name: abandoned}
data: {a: b}
