apiVersion: v1
kind: ConfigMap
metadata: {name: pruning-stays}
data: {a: c}
