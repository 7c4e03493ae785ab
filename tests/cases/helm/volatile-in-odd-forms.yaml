about: Nothing changes. Each value is random, or comes from the clock or the revision, in a less usual form.
files:
  chart/Chart.yaml: |
    apiVersion: v2
    name: app
    version: 1.0.0
  chart/values.yaml: |
    stamp: "{{ now | date \"2006-01-02T15:04\" }} r{{ .Release.Revision }}"
    m: {a: 1, b: 2, c: 3}
  chart/templates/a.yaml: "apiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: v\ndata:\n  tpl: {{ tpl .Values.stamp . | quote\
    \ }}\n  withrel: {{ with .Release }}{{ .Revision | quote }}{{ end }}\n  idx: {{ index .Release \"Revision\" | quote }}\n\
    \  par: {{ (.Release).Revision | quote }}\n  # \n  ago: {{ ago (toDate \"2006\" \"2020\") | quote }}\n  html: {{ htmlDate\
    \ now | quote }}\n  ht: {{ htpasswd \"a\" \"b\" | quote }}\n  bc: {{ bcrypt \"a\" | quote }}\n  aes: {{ encryptAES \"\
    k\" \"v\" | quote }}\n  uu: {{ uuidv4 }}\n  rb: {{ randBytes 16 | quote }}\n  asc: {{ randAscii 30 | quote }}\n  json:\
    \ {{ dict \"a\" (randAscii 20) \"b\" 1 | toJson | quote }}\n  date: {{ now | date \"Jan 2, 2006\" | quote }}\n  rfc: {{\
    \ now | date \"Mon, 02 Jan 2006 15:04:05 MST\" | quote }}\n  plain: {{ now | quote }}\n  ri: {{ randInt 0 3 | quote }}\n\
    \  cron: \"{{ randInt 0 60 }} {{ randInt 0 2 }} * * *\"\n  keys: {{ keys .Values.m | join \",\" | quote }}\n  one: {{\
    \ randAlpha 1 | quote }}\n  key: {{ genPrivateKey \"ecdsa\" | quote }}\n  mod: {{ mod .Release.Revision 2 | quote }}\n\
    ---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n  name: k\ndata:\n  k{{ randAlpha 5 }}: x\n---\napiVersion: v1\nkind:\
    \ ConfigMap\nmetadata:\n  name: n-{{ randAlpha 5 | lower }}\ndata:\n  a: b\n---\napiVersion: v1\nkind: ConfigMap\nmetadata:\n\
    \  name: r-{{ .Release.Revision }}\ndata:\n  a: b\n---\napiVersion: apps/v1\nkind: Deployment\nmetadata: {name: d}\nspec:\
    \ {selector: {matchLabels: {app: d}}, template: {metadata: {labels: {app: d}}, spec: {containers: [{name: c, image: \"\
    nginx:1.27\", env: [{name: \"R{{ randAlpha 4 }}\", value: a}, {{ range keys .Values.m }}{name: {{ . }}, value: a},{{ end\
    \ }} {name: Z, value: z}], args: [{{ range keys .Values.m }}{{ . }},{{ end }} \"--id={{ uuidv4 }}\"]}]}}}\n"
  releases.yaml: |
    releases:
      - name: app
        namespace: $NS
        chart: ./chart
setup: |
  helm install app ./chart
  helm upgrade app ./chart
  sleep 1
check: --spec releases.yaml
