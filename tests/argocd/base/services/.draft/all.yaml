apiVersion: v1
kind: ConfigMap
metadata: {name: dot}
data: {a: b}
