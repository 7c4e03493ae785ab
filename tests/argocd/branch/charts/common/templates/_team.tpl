{{- define "team" }}green{{ end }}
