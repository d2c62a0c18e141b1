# Identical webhook workers. Change the image and the host, and create the secret first:
# docs/deploying.md has the command.
apiVersion: v1
kind: ConfigMap
metadata:
  name: tgbot
data:
  TGBOT_WEBHOOK_URL: https://bot.example.org/telegram
  # For the live table, once @BotFather has the same address:
  # TGBOT_APP_URL: https://bot.example.org/app/
  TGBOT_LANGUAGE: fa
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: tgbot
spec:
  replicas: 3
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels: { app.kubernetes.io/name: tgbot }
  template:
    metadata:
      labels: { app.kubernetes.io/name: tgbot }
      annotations:
        prometheus.io/scrape: "true"
        prometheus.io/port: "8080"
    spec:
      automountServiceAccountToken: false
      # Or the Service would add TGBOT_* variables of its own.
      enableServiceLinks: false
      terminationGracePeriodSeconds: 45
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile: { type: RuntimeDefault }
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: { app.kubernetes.io/name: tgbot }
      containers:
        - name: tgbot
          image: registry.example.org/tgbot:0.1.0
          envFrom:
            - configMapRef: { name: tgbot }
            - secretRef: { name: tgbot }
          ports:
            - { name: http, containerPort: 8080 }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 10
            timeoutSeconds: 5
          # Slow to give up: through a failover the workers should stay, and say "try again".
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 4
            failureThreshold: 6
          lifecycle:
            # Serve on while the ingress learns that this pod is leaving.
            preStop:
              exec: { command: [sleep, "5"] }
          resources:
            requests: { cpu: 100m, memory: 192Mi }
            limits: { memory: 512Mi }
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: { drop: [ALL] }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: tgbot
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels: { app.kubernetes.io/name: tgbot }
