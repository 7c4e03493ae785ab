# Checks a cluster from inside, for one that no runner can reach, and keeps the tracking issue.
#
# It needs a namespace `driftsift` with a Secret `github`, whose `token` may write issues, and the
# role that `driftsift rbac --all-releases` prints, bound to this service account.
apiVersion: v1
kind: ServiceAccount
metadata:
  name: driftsift
  namespace: driftsift
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: driftsift
  namespace: driftsift
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 0
      template:
        spec:
          serviceAccountName: driftsift
          restartPolicy: Never
          containers:
            - name: driftsift
              image: ghcr.io/OWNER/driftsift:0.2.0
              command: [sh, -c]
              # `publish` runs even if `check` wrote no report, and then fails the Job.
              args:
                - |
                  driftsift check --all-releases --target production --show-values none \
                    --format json --output report.json
                  driftsift publish --post issue --expect production report.json
              env:
                - name: GITHUB_REPOSITORY
                  value: YOUR-ORGANISATION/YOUR-REPOSITORY
                - name: GITHUB_TOKEN
                  valueFrom:
                    secretKeyRef: { name: github, key: token }
              securityContext:
                runAsNonRoot: true
                readOnlyRootFilesystem: true
                allowPrivilegeEscalation: false
                capabilities: { drop: [ALL] }
                seccompProfile: { type: RuntimeDefault }
              volumeMounts:
                - { name: tmp, mountPath: /tmp }
          volumes:
            - { name: tmp, emptyDir: {} }
