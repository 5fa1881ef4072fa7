{{- $config := deepCopy .Values.config }}
{{- if and .Values.ingress.host (not $config.publicUrl) }}
{{- $scheme := ternary "http" "https" (empty .Values.ingress.tlsSecret) }}
{{- $_ := set $config "publicUrl" (printf "%s://%s" $scheme .Values.ingress.host) }}
{{- end }}
{{- with .Values.serviceMonitor }}
{{- if and .enabled .tokenSecret }}
{{- $auth := default dict $config.auth }}
{{- $token := dict "name" "service-monitor" "role" "viewer" "token" (dict "file" (print "/etc/scrape-token/" (default "token" .tokenKey))) }}
{{- $_ := set $auth "tokens" (append (default list $auth.tokens) $token) }}
{{- $_ := set $config "auth" $auth }}
{{- end }}
{{- end }}
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "tideline.metadata" . | nindent 2 }}
data:
  tideline.yaml: |
    {{- toYaml $config | nindent 4 }}
