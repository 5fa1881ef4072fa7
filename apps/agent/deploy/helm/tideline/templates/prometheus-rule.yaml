{{- with .Values.prometheusRule }}
{{- if .enabled }}
{{- $groups := list }}
{{- range ($.Files.Get "rules.yml" | fromYaml).groups }}
{{- if or (ne .name "tideline-retention") $.Values.prometheusRule.retention }}
{{- $groups = append $groups . }}
{{- end }}
{{- end }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- include "tideline.metadata" $ | nindent 2 }}
  {{- include "tideline.textMap" .labels }}
spec:
  groups:
    {{- toYaml $groups | nindent 4 }}
{{- end }}
{{- end }}
