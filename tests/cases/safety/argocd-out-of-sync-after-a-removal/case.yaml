about: >-
  An Application is synced with ServerSideApply=true, and someone removes the Deployment's readiness probe. A removal has
  no owner. But the Application calls the Deployment OutOfSync at the very revision that it last synced, so it has drifted.
  The ConfigMap is Synced. The objects are from a real API server, written under Argo CD's manager name. The Application's
  status is written in the form that Argo CD 3.4.3 recorded.
check: --argocd --live live.yaml
real:
- {kind: Deployment, name: web}
