apiVersion: v1
kind: ConfigMap
metadata: {name: respecting}
data: {level: info, tuned: low, zone: north}
