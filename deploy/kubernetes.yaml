apiVersion: apps/v1
kind: Deployment
metadata:
  name: prbot
spec:
  # Two replicas could create duplicate comments. The resync at startup covers events missed during a restart.
  replicas: 1
  strategy: {type: Recreate}
  selector:
    matchLabels: {app.kubernetes.io/name: prbot}
  template:
    metadata:
      labels: {app.kubernetes.io/name: prbot}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      securityContext:
        runAsNonRoot: true
        seccompProfile: {type: RuntimeDefault}
      containers:
      - name: prbot
        image: registry.example.com/prbot:v0.1.0
        args: [serve]
        env:
        - {name: PRBOT_APP_ID_FILE, value: /secrets/app-id}
        - {name: PRBOT_PRIVATE_KEY_FILE, value: /secrets/private-key}
        - {name: PRBOT_WEBHOOK_SECRET_FILE, value: /secrets/webhook-secret}
        ports:
        - {name: http, containerPort: 8080}
        readinessProbe:
          httpGet: {path: /healthz, port: http}
        livenessProbe:
          httpGet: {path: /healthz, port: http}
        resources:
          requests: {cpu: 100m, memory: 256Mi}
          limits: {memory: 3Gi} # two workers of 1 GiB each, and the server
        securityContext:
          allowPrivilegeEscalation: false
          readOnlyRootFilesystem: true
          capabilities: {drop: [ALL]}
        volumeMounts:
        - {name: secrets, mountPath: /secrets, readOnly: true}
        - {name: cache, mountPath: /tmp}
      volumes:
      - name: secrets
        secret: {secretName: prbot}
      - name: cache
        emptyDir: {sizeLimit: 2Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: prbot
spec:
  selector: {app.kubernetes.io/name: prbot}
  ports:
  - {name: http, port: 80, targetPort: http}
