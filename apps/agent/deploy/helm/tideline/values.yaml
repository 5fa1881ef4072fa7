image:
  # No image is published: build apps/agent/deploy/Dockerfile and push it to a registry of yours.
  repository: tideline
  # The chart's appVersion by default.
  tag: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

# More than one needs PostgreSQL. Each pod serves the dashboard; one agent holds each cluster and the rest stand by.
replicas: 1

# The content of tideline.yaml, which is reloaded without a restart. It lands in a ConfigMap, so give secrets
# as { env: NAME } or { file: PATH }.
config:
  clusters: []
  # - name: prod
  #   brokers: [prod-kafka-bootstrap:9092]
  #   managedBy: strimzi
# A Secret whose keys become variables, such as TIDELINE_ADMIN_PASSWORD.
envSecret: ""

# The Secret that holds a postgresql:// URL. Without one, Tideline keeps SQLite on a volume.
postgresql:
  urlSecret: ""
  urlKey: url
  # For one upgrade from SQLite: stops Tideline, and copies its history there in a Job. Then turn it off.
  moveHistory: false

# For SQLite, which needs a block device rather than NFS.
persistence:
  size: 20Gi
  storageClass: ""
  existingClaim: ""

service:
  type: ClusterIP
  port: 9480

# Its host becomes the address of links in messages, unless config.publicUrl is set. Name the controller's addresses in
# config.auth.trustedProxies, or everyone shares one limit on failed sign-ins.
ingress:
  host: ""
  className: ""
  tlsSecret: ""
  annotations: {}

# These two need the Prometheus Operator. `labels` are what your Prometheus selects them by, such as release: NAME.
serviceMonitor:
  enabled: false
  # The Secret that holds a token, such as `openssl rand -hex 32` makes. Prometheus sends it, and Tideline takes
  # it as a viewer's.
  tokenSecret: ""
  tokenKey: token
  interval: 30s
  # Adds the metrics of each partition.
  partitions: false
  labels: {}
prometheusRule:
  # The rules that notice when Tideline is down or blind.
  enabled: false
  # Adds those that repeat Tideline's own alerts. Leave them out if it has a channel, or you are told twice.
  retention: false
  labels: {}

# For certificates and client.properties files.
extraVolumes: []
extraVolumeMounts: []

serviceAccountName: ""
podAnnotations: {}
nodeSelector: {}
tolerations: []
affinity: {}
resources:
  requests:
    cpu: 100m
    memory: 512Mi
  limits:
    memory: 2Gi
