apiVersion: v1
kind: ConfigMap
metadata: {name: chat}
data: {a: b}
