{{- $sqlite := empty .Values.postgresql.urlSecret }}
{{- if and $sqlite (gt (int .Values.replicas) 1) }}
{{- fail "SQLite allows one replica; set postgresql.urlSecret to run more" }}
{{- end }}
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "tideline.metadata" . | nindent 2 }}
spec:
  replicas: {{ if .Values.postgresql.moveHistory }}0{{ else }}{{ .Values.replicas }}{{ end }}
  strategy:
    type: {{ ternary "Recreate" "RollingUpdate" $sqlite }}
  selector:
    matchLabels:
      {{- include "tideline.selector" . | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "tideline.selector" . | nindent 8 }}
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "tideline.pod" (dict "move" false "Values" .Values "Release" .Release "Chart" .Chart) | nindent 6 }}
