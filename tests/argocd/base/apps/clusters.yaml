apiVersion: v1
kind: Secret
metadata:
  name: cluster-home
  labels: {argocd.argoproj.io/secret-type: cluster, stage: test}
  annotations: {owner: platform}
stringData: {name: in-cluster, server: 'https://kubernetes.default.svc'}
