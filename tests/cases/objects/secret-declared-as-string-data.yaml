about: >-
  The server folds stringData into data, lets it win over a data key of the same name, and ignores
  line breaks in base64. The stored bytes are the declared ones.
source: https://github.com/carvel-dev/kapp/issues/174
files:
  secret.yaml: |
    apiVersion: v1
    kind: Secret
    metadata: {name: database}
    data:
      password: c3VwZXJzZWRlZC12YWx1ZQ==
      salt: |
        cGVwcGVyLWFuZC1zYWx0LWFu
        ZC1wYXByaWth
    stringData:
      password: walnut-harbour-41
      options: ""
setup: |
  kubectl apply -f secret.yaml
check: --manifests secret.yaml
hidden: [walnut-harbour-41, superseded-value, pepper-and-salt-and-paprika]
