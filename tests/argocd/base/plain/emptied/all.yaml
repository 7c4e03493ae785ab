apiVersion: v1
kind: ConfigMap
metadata: {name: emptied}
data: {a: b}
