{{/* A Service picks a pod for each connection, so naming it three times gives a request three tries. */}}
{{- define "orrery.upstream" -}}
upstream {{ first . }} {
  {{- $service := last . }}
  {{- range until 3 }}
  server {{ $service }}:7420 max_fails=0;
  {{- end }}
  keepalive 64;
  # So that new pods get their share.
  keepalive_time 1m;
}
{{- end }}

{{- define "orrery.serversConf" -}}
{{- $name := include "orrery.name" . -}}
{{ include "orrery.upstream" (list "current" (.Values.edge.defaultService | default (printf "%s-content" $name))) }}
{{- range $stamp, $service := .Values.edge.stamps }}
{{ include "orrery.upstream" (list (printf "stamp_%s" $stamp) $service) }}
{{- end }}
map $stamp $replicas {
  default current;
  {{- range $stamp, $service := .Values.edge.stamps }}
  {{ $stamp }} stamp_{{ $stamp }};
  {{- end }}
}
upstream rooms {
  hash $room consistent;
  {{- range until (int .Values.rooms.replicas) }}
  server {{ $name }}-rooms-{{ . }}:7420 max_fails=0;
  {{- else }}
  server 127.0.0.1 down;
  {{- end }}
}
{{- end }}
