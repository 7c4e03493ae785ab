{{- /* Ten services of five objects each, with the defaults and respellings that real ones have. */}}
{{- range $number := until 10 }}
{{- $name := printf "%s-%d" $.Release.Name $number }}
{{- $labels := dict "app" $name "tier" "backend" }}
{{- $metadata := dict "name" $name "namespace" $.Release.Namespace "labels" $labels | toJson }}
---
apiVersion: apps/v1
kind: Deployment
metadata: {{ $metadata }}
spec:
  replicas: 2
  selector:
    matchLabels: {app: {{ $name }}}
  template:
    metadata:
      labels: {app: {{ $name }}}
    spec:
      serviceAccountName: {{ $name }}
      containers:
        - name: server
          image: example.com/server:{{ $.Values.tag | default "1.4" }}
          env:
            {{- range until 8 }}
            - {name: OPTION_{{ . }}, value: {{ quote . }}}
            {{- end }}
          ports:
            - {name: http, containerPort: 8080}
          readinessProbe:
            httpGet: {path: /healthz, port: http}
          resources:
            limits: {memory: 2048Mi}
            requests: {cpu: "0.5", memory: 1.5Gi}
          volumeMounts:
            - {name: routes, mountPath: /etc/routes}
        - name: sidecar
          image: example.com/sidecar:2.0
      volumes:
        - name: routes
          configMap: {name: {{ $name }}}
---
apiVersion: v1
kind: Service
metadata: {{ $metadata }}
spec:
  selector: {app: {{ $name }}}
  ports:
    - {name: http, port: 80, targetPort: http}
    - {name: metrics, port: 9090}
---
apiVersion: v1
kind: ConfigMap
metadata: {{ $metadata }}
data:
  routes.ini: |
    {{- range until 30 }}
    backend.{{ . }}.address = {{ $name }}-{{ . }}.internal:8080
    {{- end }}
---
apiVersion: v1
kind: Secret
metadata: {{ $metadata }}
data:
  token: {{ $name | sha256sum | b64enc }}
---
apiVersion: v1
kind: ServiceAccount
metadata: {{ $metadata }}
{{- end }}
