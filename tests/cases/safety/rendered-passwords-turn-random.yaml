about: >-
  Two renders come with no chart. In one release a label shows that a subchart is another, and in the other the deployed
  chart spells out a password that now varies. Both passwords have the form of a draw. A third release is untouched.
files:
  shop/Chart.yaml: "{apiVersion: v2, name: shop, version: 1.0.0}"
  shop/charts/db/Chart.yaml: "{apiVersion: v2, name: db, version: 1.0.0}"
  shop/charts/db/templates/login.yaml: &login |
    apiVersion: v1
    kind: Secret
    metadata: {name: {{ .Release.Name }}, labels: {helm.sh/chart: db-{{ .Chart.Version }} }}
    data: {password: {{ "Winter2026ab" | b64enc }} }
  blog/Chart.yaml: "{apiVersion: v2, name: blog, version: 1.0.0}"
  blog/templates/login.yaml: *login
setup: |
  helm install shop ./shop
  helm install blog ./blog
  sed -i 's/"Winter2026ab"/randAlphaNum 12/' shop/charts/db/templates/login.yaml blog/templates/login.yaml
  sed -i s/1.0.0/1.1.0/ shop/charts/db/Chart.yaml
  cp -r shop wiki
  helm install wiki ./wiki
  for name in shop blog wiki; do for n in 1 2; do helm template $name ./$name >$name$n.yaml; done; done
check: >-
  --rendered shop=shop1.yaml --rendered shop=shop2.yaml --rendered blog=blog1.yaml --rendered blog=blog2.yaml
  --rendered wiki=wiki1.yaml --rendered wiki=wiki2.yaml
real:
- {comparison: change, kind: Secret, name: shop, path: chart}
unknown:
- {comparison: change, kind: Secret, name: shop, path: password}
- {comparison: change, kind: Secret, name: blog, path: password}
hidden: [Winter2026ab]
