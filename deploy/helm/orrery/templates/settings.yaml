apiVersion: v1
kind: ConfigMap
metadata: {{- include "orrery.metadata" (list $ "settings") | nindent 2 }}
data:
  # JSON's values are TOML's too, and toToml would write a whole number as a float.
  orrery.toml: |
    {{- range $key, $value := .Values.settings }}
    {{ $key }} = {{ toJson $value }}
    {{- end }}
