{{- define "team" }}blue{{ end }}
