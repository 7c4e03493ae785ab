apiVersion: v1
kind: ConfigMap
metadata: {name: below}
data: {a: b}
