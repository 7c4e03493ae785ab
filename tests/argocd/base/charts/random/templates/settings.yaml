apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  seed: s{{ randAlpha 12 }}
  port: '{{ .Values.port }}'
