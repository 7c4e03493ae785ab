apiVersion: v1
kind: ConfigMap
metadata: {name: keeping-stays}
data: {a: c}
