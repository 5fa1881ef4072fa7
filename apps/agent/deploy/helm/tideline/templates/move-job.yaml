{{- if .Values.postgresql.moveHistory }}
{{- $_ := required "postgresql.moveHistory needs postgresql.urlSecret" .Values.postgresql.urlSecret }}
apiVersion: batch/v1
kind: Job
metadata:
  name: {{ include "tideline.name" . | trunc 58 | trimSuffix "-" }}-move
  labels:
    {{- include "tideline.labels" . | nindent 4 }}
spec:
  # It is refused until the pod that served has stopped, and a try that fails changes nothing.
  backoffLimit: 4
  template:
    metadata:
      annotations: {{ toJson .Values.podAnnotations }}
    spec:
      {{- include "tideline.pod" (dict "move" true "Values" .Values "Release" .Release "Chart" .Chart) | nindent 6 }}
{{- end }}
