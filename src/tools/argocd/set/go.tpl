{{- define "argocd.normalize" -}}
  {{- regexReplaceAll "[^-a-z0-9.]" (lower .) "-" | trunc 253 | trimAll "-." -}}
{{- end -}}

{{- /* The arguments are [LENGTH [KEEPS_WORDS]] TEXT. */ -}}
{{- define "argocd.slugify" -}}
  {{- $length := ternary (first .) 50 (gt (len .) 1) -}}
  {{- $keepsWords := ternary (first (rest .)) true (gt (len .) 2) -}}
  {{- $slug := regexReplaceAll "[-.]+" (include "argocd.normalize" (last .)) "-" -}}
  {{- if and (gt $length 0) (gt (len $slug) $length) -}}
    {{- $words := regexFind "^.*-" (trunc (int (add1 $length)) $slug) | trimSuffix "-" -}}
    {{- $slug = ternary $words "" $keepsWords | default (trunc $length $slug) -}}
  {{- end -}}
  {{- $slug -}}
{{- end -}}

apiVersion: v1
kind: ConfigMap
metadata: {name: texts}
filled:
{{- range $parameters := .Values.parameters }}
  {{- range until (int $.Values.texts) }}
  - "{{ include (printf "set/templates/_%d" .) (fromJson $parameters) | b64enc }}"
  {{- end }}
{{- end }}
