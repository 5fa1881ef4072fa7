{{- with .Values.serviceMonitor }}
{{- if .enabled }}
{{- if eq (empty .tokenSecret) (empty (dig "auth" "disabled" false $.Values.config)) }}
{{- fail "The ServiceMonitor needs either serviceMonitor.tokenSecret, for a token to scrape with, or config.auth.disabled" }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: ServiceMonitor
metadata:
  {{- include "tideline.metadata" $ | nindent 2 }}
  {{- include "tideline.textMap" .labels }}
spec:
  selector:
    matchLabels:
      {{- include "tideline.selector" $ | nindent 6 }}
  endpoints:
    - port: http
      path: /metrics
      interval: {{ .interval }}
      # `cluster` names the Kafka cluster, also where targets have a label of that name.
      honorLabels: true
      {{- if .partitions }}
      params:
        partitions: ["true"]
      {{- end }}
      {{- if .tokenSecret }}
      authorization:
        credentials:
          name: {{ .tokenSecret }}
          key: {{ default "token" .tokenKey }}
      {{- end }}
{{- end }}
{{- end }}
