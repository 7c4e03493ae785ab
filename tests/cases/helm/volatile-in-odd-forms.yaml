about: >-
  Nothing changes. Each value is random, or comes from the clock or the revision, in a less usual form.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/values.yaml: |
    stamp: "{{ now | date \"2006-01-02T15:04\" }} r{{ .Release.Revision }}"
  chart/templates/values.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: values}
    data:
      tpl: {{ tpl .Values.stamp . | quote }}
      with: {{ with .Release }}{{ .Revision | quote }}{{ end }}
      index: {{ index .Release "Revision" | quote }}
      brackets: {{ (.Release).Revision | quote }}
      parity: {{ mod .Release.Revision 2 | quote }}
      htpasswd: {{ htpasswd "a" "b" | quote }}
      aes: {{ encryptAES "k" "v" | quote }}
      bytes: {{ randBytes 16 | quote }}
      json: {{ dict "a" (randAlphaNum 20) "b" 1 | toJson | quote }}
      day: {{ now | date "Jan 2, 2006" | quote }}
      rfc: {{ now | date "Mon, 02 Jan 2006 15:04:05 MST" | quote }}
      plain: {{ now | quote }}
      key: {{ genPrivateKey "ecdsa" | quote }}
  chart/templates/names.yaml: |
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: random-{{ randAlpha 8 | lower }}}
    data:
      k{{ randAlpha 8 }}: x
    ---
    apiVersion: v1
    kind: ConfigMap
    metadata: {name: revision-{{ .Release.Revision }}}
    ---
    apiVersion: apps/v1
    kind: Deployment
    metadata: {name: web}
    spec:
      selector: {matchLabels: {app: web}}
      template:
        metadata: {labels: {app: web}}
        spec:
          containers:
            - name: web
              image: "nginx:1.27"
              env: [{name: R{{ randAlpha 8 }}, value: a}, {name: Z, value: z}]
              args: [--verify, --id={{ uuidv4 }}]
  releases.yaml: |
    releases:
      - {name: app, namespace: $NS, chart: ./chart}
setup: |
  helm install app ./chart
  helm upgrade app ./chart
check: --spec releases.yaml
spurious: [volatile, volatile-name]
