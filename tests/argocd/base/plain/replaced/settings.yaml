apiVersion: v1
kind: ConfigMap
metadata: {name: replaced}
data: {level: info, tuned: low, zone: north}
