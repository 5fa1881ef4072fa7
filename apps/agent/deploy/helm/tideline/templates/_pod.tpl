{{/* The pod that serves, or with `move` set, the one that moves history. */}}
{{- define "tideline.pod" -}}
{{- $name := include "tideline.name" . }}
{{- $hasVolume := or .move (empty .Values.postgresql.urlSecret) }}
{{- /* `helm upgrade --reuse-values` leaves out the defaults of values that the installed chart lacked. */}}
{{- $monitor := default dict .Values.serviceMonitor }}
{{- $tokenSecret := and $monitor.enabled $monitor.tokenSecret -}}
restartPolicy: {{ if .move }}Never{{ else }}Always{{ end }}
{{- with .Values.serviceAccountName }}
serviceAccountName: {{ . }}
{{- end }}
automountServiceAccountToken: false
# A Service named tideline would otherwise set variables that start with TIDELINE_.
enableServiceLinks: false
imagePullSecrets: {{ toJson .Values.imagePullSecrets }}
nodeSelector: {{ toJson .Values.nodeSelector }}
tolerations: {{ toJson .Values.tolerations }}
affinity: {{ toJson .Values.affinity }}
securityContext:
  runAsNonRoot: true
  runAsUser: 1000
  runAsGroup: 1000
  fsGroup: 1000
  seccompProfile:
    type: RuntimeDefault
containers:
  - name: tideline
    image: {{ printf "%s:%s" .Values.image.repository (toString (default .Chart.AppVersion .Values.image.tag)) | quote }}
    imagePullPolicy: {{ .Values.image.pullPolicy }}
    env:
      # The names of the Service and the Ingress, beside any in config.auth.allowedHosts.
      {{- $inNamespace := printf "%s.%s" $name .Release.Namespace }}
      {{- $hosts := list $name $inNamespace (print $inNamespace ".svc") (print $inNamespace ".svc.cluster.local") .Values.ingress.host }}
      - name: TIDELINE_ALLOWED_HOSTS
        value: {{ append $hosts (join "," (dig "auth" "allowedHosts" list .Values.config)) | compact | join "," | quote }}
      {{- with .Values.postgresql.urlSecret }}
      - name: {{ if $.move }}TIDELINE_MOVE_TO{{ else }}TIDELINE_DATABASE{{ end }}
        valueFrom:
          secretKeyRef:
            name: {{ . }}
            key: {{ $.Values.postgresql.urlKey }}
      {{- end }}
    {{- with .Values.envSecret }}
    envFrom:
      - secretRef:
          name: {{ . }}
    {{- end }}
    {{- if .move }}
    args: [move, --config, /etc/tideline/tideline.yaml]
    {{- else }}
    args: [start, --config, /etc/tideline/tideline.yaml, --listen, "0.0.0.0:9480"]
    ports:
      - name: http
        containerPort: 9480
    # The port opens once the database is migrated, which can take minutes on a large one.
    startupProbe:
      httpGet: { path: /healthz, port: http }
      periodSeconds: 2
      failureThreshold: 450
    livenessProbe:
      httpGet: { path: /healthz, port: http }
      timeoutSeconds: 10
    readinessProbe:
      httpGet: { path: /readyz, port: http }
      timeoutSeconds: 10
    {{- end }}
    resources: {{ toJson .Values.resources }}
    securityContext:
      allowPrivilegeEscalation: false
      readOnlyRootFilesystem: true
      capabilities:
        drop: [ALL]
    volumeMounts:
      - { name: config, mountPath: /etc/tideline, readOnly: true }
      - { name: tmp, mountPath: /tmp }
      {{- if $hasVolume }}
      - { name: data, mountPath: /var/lib/tideline }
      {{- end }}
      {{- if $tokenSecret }}
      - { name: scrape-token, mountPath: /etc/scrape-token, readOnly: true }
      {{- end }}
      {{- with .Values.extraVolumeMounts }}
      {{- toYaml . | nindent 6 }}
      {{- end }}
volumes:
  - name: config
    configMap:
      name: {{ $name }}
  - name: tmp
    emptyDir: {}
  {{- if $hasVolume }}
  - name: data
    persistentVolumeClaim:
      claimName: {{ default $name .Values.persistence.existingClaim }}
  {{- end }}
  {{- with $tokenSecret }}
  - name: scrape-token
    secret:
      secretName: {{ . }}
  {{- end }}
  {{- with .Values.extraVolumes }}
  {{- toYaml . | nindent 2 }}
  {{- end }}
{{- end -}}
