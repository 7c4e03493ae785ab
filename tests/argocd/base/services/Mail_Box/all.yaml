apiVersion: v1
kind: ConfigMap
metadata: {name: mail}
data: {a: b}
