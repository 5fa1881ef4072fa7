{{- $onSqlite := or (empty .Values.postgresql.urlSecret) .Values.postgresql.moveHistory }}
{{- if and $onSqlite (empty .Values.persistence.existingClaim) }}
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  {{- include "tideline.metadata" . | nindent 2 }}
  annotations:
    # The record of losses outlives `helm uninstall`.
    helm.sh/resource-policy: keep
spec:
  accessModes: [ReadWriteOnce]
  {{- with .Values.persistence.storageClass }}
  storageClassName: {{ . }}
  {{- end }}
  resources:
    requests:
      storage: {{ .Values.persistence.size }}
{{- end }}
