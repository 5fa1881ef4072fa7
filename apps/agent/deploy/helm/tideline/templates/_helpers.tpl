{{- define "tideline.name" -}}
{{- ternary .Release.Name (printf "%s-tideline" .Release.Name) (contains "tideline" .Release.Name) | trunc 63 | trimSuffix "-" -}}
{{- end -}}

{{- define "tideline.selector" -}}
app.kubernetes.io/name: tideline
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end -}}

{{- define "tideline.labels" -}}
{{ include "tideline.selector" . }}
app.kubernetes.io/version: {{ .Chart.AppVersion | quote }}
app.kubernetes.io/managed-by: {{ .Release.Service }}
{{- end -}}

{{- define "tideline.metadata" -}}
name: {{ include "tideline.name" . }}
labels:
  {{- include "tideline.labels" . | nindent 2 }}
{{- end -}}

{{/* Lines for an object's labels or annotations. Kubernetes takes only text there, which `--set a=true` is not. */}}
{{- define "tideline.textMap" -}}
{{- range $name, $value := . }}
    {{ $name | quote }}: {{ $value | quote }}
{{- end }}
{{- end -}}
