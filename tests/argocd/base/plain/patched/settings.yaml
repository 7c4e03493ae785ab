apiVersion: v1
kind: ConfigMap
metadata: {name: patched}
data: {level: info, tuned: low, zone: north}
