# Marks, restarts and requests to reconcile: writes that change nothing about what runs.

- name: kapp-marks
  managers: [kapp]
  alsoPeople: true
  paths:
    - '**.labels["kapp.k14s.io/app"]'
    - '**.labels["kapp.k14s.io/association"]'
    - 'spec.selector["kapp.k14s.io/app"]'
    - 'spec.selector.matchLabels["kapp.k14s.io/app"]'
    - 'metadata.annotations["kapp.k14s.io/identity"]'
    - 'metadata.annotations["kapp.k14s.io/original*"]'
    - 'metadata.annotations["kapp.k14s.io/nonce"]'
  edits: [added]
  reason: kapp labels all that it deploys, narrows selectors to its own app, and keeps its record in annotations.
  source: https://github.com/carvel-dev/kapp/blob/develop/pkg/kapp/config/default.go

- name: velero-restore-labels
  managers: [velero, velero-server]
  paths: ['metadata.labels["velero.io/backup-name"]', 'metadata.labels["velero.io/restore-name"]']
  edits: [added, changed]
  reason: Velero labels what it restores with the backup and the restore that it came from.
  source: https://github.com/vmware-tanzu/velero/blob/089ba0f268197d9d26fd86ebddd53c4e50a2b1fe/pkg/apis/velero/v1/labels_annotations.go

- name: rancher-public-endpoints
  managers: [rancher, agent]
  alsoPeople: true
  paths: ['metadata.annotations["field.cattle.io/publicEndpoints"]']
  reason: Rancher notes the addresses at which a workload, a Service or an Ingress can be reached.
  source: https://github.com/rancher/rancher/blob/main/pkg/controllers/managementagent/endpoints/endpoints.go

- name: rancher-bookkeeping
  managers: [rancher, agent]
  alsoPeople: true
  paths:
    - 'metadata.annotations["cattle.io/status"]'
    - 'metadata.annotations["lifecycle.cattle.io/*"]'
    - 'metadata.annotations["field.cattle.io/creatorId"]'
    - 'metadata.*["management.cattle.io/*"]'
    - 'metadata.*["objectset.rio.cattle.io/*"]'
    - 'metadata.labels["cattle.io/creator"]'
    - metadata.finalizers
  edits: [added, changed]
  reason: Rancher's controllers note what they have set up for an object, and hold it until they have cleaned up.
  source: https://github.com/rancher/rancher/blob/main/pkg/agent/clean/cluster.go

- name: rancher-project-label
  managers: [rancher, agent]
  alsoPeople: true
  kinds: [Namespace]
  paths: ['metadata.labels["field.cattle.io/projectId"]']
  edits: [added]
  reason: Rancher repeats as a label the project that a namespace's annotation names.
  source: https://github.com/rancher/rancher/blob/main/pkg/controllers/managementagent/nslabels/labels.go

- name: rancher-redeploy
  managers: ['*']
  paths: ['**.annotations["cattle.io/timestamp"]']
  edits: [added, changed]
  reason: Rancher's Redeploy restarts the pods by stamping the time, and changes nothing about what they run.
  source: https://github.com/rancher/rancher/blob/main/pkg/api/norman/customization/workload/workload.go

- name: fleet-marks
  managers: [fleetagent, fleetcontroller]
  paths: ['metadata.labels["objectset.rio.cattle.io/*"]', 'metadata.annotations["objectset.rio.cattle.io/*"]']
  edits: [added, changed]
  reason: Fleet marks each object with the set that it was deployed in.
  source: https://github.com/rancher/fleet/blob/main/internal/helmdeployer/postrender.go

- name: fleet-force-update
  managers: ['*']
  kinds: [GitRepo.fleet.cattle.io]
  paths: [spec.forceSyncGeneration]
  edits: [added, changed]
  reason: Force Update raises this counter to have the same repository deployed again.
  source: https://github.com/rancher/dashboard/blob/0095e034bc2b67d1355acb7a4d18b045042a122e/shell/models/fleet.cattle.io.gitrepo.js

- name: reloader-restart
  managers: [Reloader]
  paths: ['**.annotations["reloader.stakater.com/last-reloaded-from"]', '**.env[name=STAKATER_*]']
  edits: [added, changed]
  reason: Reloader restarts the pods when a ConfigMap or a Secret that they use changes, by stamping an annotation or a variable.
  source: https://github.com/stakater/Reloader/blob/master/internal/pkg/constants/constants.go

- name: reloader-pause
  managers: [Reloader]
  kinds: [Deployment]
  paths: [spec.paused]
  edits: [added, changed]
  when:
    - annotation: deployment.reloader.stakater.com/pause-period
  reason: The Deployment declares a pause period, for which Reloader holds it so that several changes cause one restart.
  source: https://github.com/stakater/Reloader/blob/master/internal/pkg/handler/pause_deployment.go

- name: wave-config-hash
  managers: [wave]
  kinds: [Deployment, StatefulSet, DaemonSet]
  paths: ['spec.template.metadata.annotations["wave.pusher.com/config-hash"]']
  edits: [added, changed]
  when:
    - annotation: wave.pusher.com/update-on-config-change=true
  reason: The workload asks Wave to restart it when its configuration changes, which Wave does by stamping a hash.
  source: https://github.com/wave-k8s/wave/blob/master/pkg/core/types.go

- name: flux-reconcile-request
  managers: ['*']
  paths:
    - 'metadata.annotations["reconcile.fluxcd.io/requestedAt"]'
    - 'metadata.annotations["reconcile.fluxcd.io/forceAt"]'
    - 'metadata.annotations["reconcile.fluxcd.io/resetAt"]'
  edits: [added, changed]
  reason: This asks Flux to reconcile now what is already declared.
  source: https://github.com/fluxcd/helm-controller/blob/main/docs/spec/v2/helmreleases.md

- name: flux-resumed
  managers: [flux]
  kinds: ['*.toolkit.fluxcd.io']
  paths: [spec.suspend]
  edits: [added]
  to: ['false']
  reason: Resuming writes the default back.
  source: https://github.com/fluxcd/flux2/blob/main/cmd/flux/resume.go

- name: argo-cd-refresh
  managers: ['*']
  kinds: [Application.argoproj.io, ApplicationSet.argoproj.io]
  paths:
    - 'metadata.annotations["argocd.argoproj.io/refresh"]'
    - 'metadata.annotations["argocd.argoproj.io/hydrate"]'
    - 'metadata.annotations["argocd.argoproj.io/application-set-refresh"]'
  reason: This asks Argo CD to look at the source again, and Argo CD takes it away when it has.
  source: https://github.com/argoproj/argo-cd/blob/master/pkg/apis/application/v1alpha1/application_annotations.go

- name: argo-cd-operation
  managers: ['*']
  kinds: [Application.argoproj.io]
  paths: [operation]
  reason: This is a sync that has been asked for, and Argo CD takes it away when the sync ends.
  source: https://github.com/argoproj/argo-cd/blob/master/pkg/apis/application/v1alpha1/types.go

- name: external-secrets-force-sync
  managers: ['*']
  kinds: ['*.external-secrets.io']
  paths: [metadata.annotations.force-sync, 'metadata.annotations["external-secrets.io/force-sync"]']
  edits: [added, changed]
  reason: This asks External Secrets to fetch the declared values again now.
  source: https://github.com/external-secrets/external-secrets/blob/main/docs/introduction/faq.md

- name: crossplane-reconcile-request
  managers: ['*']
  paths: ['metadata.annotations["crossplane.io/reconcile-requested-at"]']
  edits: [added, changed]
  reason: This asks Crossplane to reconcile now what is already declared.
  source: https://github.com/crossplane/crossplane-runtime/blob/main/pkg/meta/meta.go

- name: cloudnative-pg-restart
  managers: ['*']
  kinds: [Cluster.postgresql.cnpg.io]
  paths: ['metadata.annotations["kubectl.kubernetes.io/restartedAt"]', 'metadata.annotations["cnpg.io/reloadedAt"]']
  edits: [added, changed]
  reason: This time asks CloudNativePG to restart or reload the instances as they are declared.
  source: https://github.com/cloudnative-pg/cloudnative-pg/blob/main/pkg/utils/labels_annotations.go

- name: strimzi-restart
  managers: ['*']
  kinds: ['*.strimzi.io']
  paths:
    - 'metadata.annotations["strimzi.io/manual-rolling-update"]'
    - 'metadata.annotations["strimzi.io/restart"]'
    - 'metadata.annotations["strimzi.io/restart-task"]'
  reason: This asks Strimzi for one restart, and the operator takes it away afterwards.
  source: https://github.com/strimzi/strimzi-kafka-operator/blob/main/api/src/main/java/io/strimzi/api/ResourceAnnotations.java

- name: deployers-marks
  byDeployer: true
  paths:
    - 'metadata.annotations["argocd.argoproj.io/tracking-id"]'
    - 'metadata.annotations["argocd.argoproj.io/installation-id"]'
    - 'metadata.annotations["config.k8s.io/owning-inventory"]'
    - 'metadata.annotations["meta.helm.sh/release-name*"]'
    - 'metadata.labels["kustomize.toolkit.fluxcd.io/name*"]'
    - 'metadata.labels["helm.toolkit.fluxcd.io/name*"]'
    - 'metadata.labels["skaffold.dev/run-id"]'
    - 'metadata.*["kapp.k14s.io/*"]'
    - 'metadata.*["applyset.kubernetes.io/*"]'
  edits: [added]
  reason: Argo CD, Flux, Helm, kapp, kpt, Skaffold and kubectl's apply sets mark what they deploy, so as to find it again.
  source: https://github.com/argoproj/argo-cd/blob/master/docs/user-guide/resource_tracking.md

- name: helm-managed-by
  byDeployer: true
  paths: ['metadata.labels["app.kubernetes.io/managed-by"]']
  to: [Helm]
  when:
    - mark: meta.helm.sh/release-name
  reason: Helm writes this label over the chart's own value.
  source: https://github.com/helm/helm/blob/main/pkg/action/validate.go

- name: argo-cd-instance-label
  managers: [argocd-controller, argocd-application-controller]
  paths: ['metadata.labels["app.kubernetes.io/instance"]', 'metadata.labels["argocd.argoproj.io/instance"]']
  edits: [added, changed]
  reason: Where Argo CD tracks objects by a label, it writes the Application's name over the declared one.
  source: https://github.com/argoproj/argo-cd/blob/master/docs/user-guide/resource_tracking.md
