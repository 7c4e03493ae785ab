# shellcheck shell=bash
# The repository and the cluster that the manual's commands speak of.

write() {
  mkdir -p "$(dirname "$1")"
  cat >"$1"
}

settings() {
  echo "{apiVersion: v1, kind: ConfigMap, metadata: {name: $1, namespace: shop}, data: {level: info}}"
}

# define GROUP VERSION KIND PLURAL, in place of a controller's own definition.
define() {
  kubectl apply -f - <<END
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: $4.$1}
spec:
  group: $1
  scope: Namespaced
  names: {kind: $3, plural: $4}
  versions:
    - {name: $2, served: true, storage: true, schema: {openAPIV3Schema: {type: object, x-kubernetes-preserve-unknown-fields: true}}}
END
  until_true kubectl get "$4.$1"
}

rm driftsift.yaml
write .gitignore <<<'.terraform*
*.tfstate*'
write chart/Chart.yaml <<<'{apiVersion: v2, name: web, version: 1.0.0}'
write prod.yaml <<<'tag: "1.4"'
write chart/templates/web.yaml <<'END'
apiVersion: apps/v1
kind: Deployment
metadata: {name: web}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - {name: web, image: "example.com/web:{{ .Values.tag }}"}
END
write helmfile.yaml <<'END'
environments: {prod: {}}
---
releases: [{name: web, namespace: shop, chart: ./chart, values: [{tag: '1.4'}]}]
END
settings plain | write deploy/settings.yaml
settings overlaid | write overlays/prod/settings.yaml
write overlays/prod/kustomization.yaml <<<'resources: [settings.yaml]'
settings flux | write by-flux/settings.yaml
write clusters/prod/apps.yaml <<'END'
apiVersion: source.toolkit.fluxcd.io/v1
kind: GitRepository
metadata: {name: shop, namespace: shop}
spec: {url: 'https://git.example.com/acme/shop.git', ref: {branch: main}}
---
apiVersion: kustomize.toolkit.fluxcd.io/v1
kind: Kustomization
metadata: {name: apps, namespace: shop}
spec: {path: ./by-flux, prune: true, sourceRef: {kind: GitRepository, name: shop}}
END
settings argo | write by-argo/settings.yaml
write apps/shop.yaml <<'END'
apiVersion: argoproj.io/v1alpha1
kind: Application
metadata: {name: shop, namespace: shop}
spec:
  source: {repoURL: 'https://git.example.com/acme/shop.git', path: by-argo}
  destination: {name: in-cluster, namespace: shop}
END
write infra/Pulumi.yaml <<<'{name: shop, runtime: nodejs}'
write infra/main.tf <<'END'
terraform {
  required_providers {
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}
resource "kubernetes_config_map_v1" "settings" {
  metadata {
    name      = "terraform"
    namespace = "shop"
  }
  data = { level = "info" }
}
END
write "$TF_CLI_CONFIG_FILE" <<END
provider_installation {
  filesystem_mirror { path = "$PROVIDERS" }
}
END
git init -q -b main
git remote add origin https://git.example.com/acme/shop.git
commit deployed
deployed=$(git rev-parse HEAD)

kubectl create namespace shop
helm install web ./chart -n shop -f prod.yaml
kubectl apply -f deploy
kubectl apply -k overlays/prod
tofu -chdir=infra init
tofu -chdir=infra apply -auto-approve

define source.toolkit.fluxcd.io v1 GitRepository gitrepositories
define kustomize.toolkit.fluxcd.io v1 Kustomization kustomizations
kubectl apply -f clusters/prod
kubectl apply --server-side --field-manager kustomize-controller -f by-flux
kubectl patch -n shop kustomization apps --type merge -p "status: {lastAppliedRevision: 'main@sha1:$deployed'}"

define argoproj.io v1alpha1 Application applications
kubectl apply -f apps
kubectl apply --field-manager argocd-controller -f by-argo
kubectl patch -n shop application shop --type merge -p "
  status:
    sync: {status: Synced, revision: '$deployed'}
    history: [{revision: '$deployed'}]
    resources: [{version: v1, kind: ConfigMap, namespace: shop, name: argo, status: Synced}]"
