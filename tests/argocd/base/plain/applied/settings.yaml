apiVersion: v1
kind: ConfigMap
metadata: {name: applied}
data: {level: info, tuned: low, zone: north}
