# Two backups a day, of which the last 14 are kept. Use the same image as in workers.yaml.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: tgbot-backups
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests: { storage: 2Gi }
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: tgbot-backup
spec:
  schedule: "0 4,16 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 3
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            fsGroup: 10001
            seccompProfile: { type: RuntimeDefault }
          containers:
            - name: backup
              image: registry.example.org/tgbot:0.1.0
              args: [backup, --keep, "14", /backups]
              envFrom:
                - secretRef: { name: tgbot }
              volumeMounts:
                - { name: backups, mountPath: /backups }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: { drop: [ALL] }
          volumes:
            - name: backups
              persistentVolumeClaim: { claimName: tgbot-backups }
