apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}
data:
  release: {{ list .Release.Namespace .Release.IsInstall .Release.Revision | toJson | quote }}
  team: {{ include "team" . }}
  found: {{ lookup "v1" "Namespace" "" "default" | empty | quote }}
  {{- range $key, $value := omit .Values "common" }}
  {{ $key }}: {{ printf "%v %T" $value $value | quote }}
  {{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-test
  annotations: {helm.sh/hook: test}
