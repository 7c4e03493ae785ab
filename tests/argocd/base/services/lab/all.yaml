apiVersion: v1
kind: ConfigMap
metadata: {name: lab}
data: {a: b}
