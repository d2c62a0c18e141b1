apiVersion: v1
kind: Service
metadata:
  name: tgbot
spec:
  selector: { app.kubernetes.io/name: tgbot }
  ports:
    - { name: http, port: 80, targetPort: http }
---
# Only the webhook and the live table are public; the probes and /metrics are not.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: tgbot
spec:
  # Your cluster's: `kubectl get ingressclass` lists them.
  ingressClassName: traefik
  tls:
    - hosts: [bot.example.org]
      secretName: tgbot-tls
  rules:
    - host: bot.example.org
      http:
        paths:
          - path: /telegram
            pathType: Exact
            backend:
              service:
                name: tgbot
                port: { name: http }
          - path: /app
            pathType: Prefix
            backend:
              service:
                name: tgbot
                port: { name: http }
