apiVersion: v1
kind: ConfigMap
metadata: {name: narrowed}
data: {level: info, tuned: low, zone: north}
