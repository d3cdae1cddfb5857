{{- $this := list $ "rooms" -}}
{{- $name := printf "%s-rooms" (include "orrery.name" .) -}}
apiVersion: apps/v1
kind: StatefulSet
metadata: {{- include "orrery.metadata" $this | nindent 2 }}
spec:
  serviceName: {{ $name }}
  replicas: {{ .Values.rooms.replicas }}
  podManagementPolicy: Parallel
  selector:
    matchLabels: {{- include "orrery.selector" $this | nindent 6 }}
  template: {{- include "orrery.serverPod" $this | nindent 4 }}
  volumeClaimTemplates:
    - metadata: { name: rooms }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with .Values.rooms.storageClassName }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ quote .Values.rooms.storage }} }
---
apiVersion: v1
kind: Service
metadata: {{- include "orrery.metadata" $this | nindent 2 }}
spec:
  clusterIP: None
  selector: {{- include "orrery.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 7420, targetPort: http }
{{- range until (int .Values.rooms.replicas) }}
---
# nginx looks a name up once, and a Service's address outlasts its pod's.
apiVersion: v1
kind: Service
metadata:
  name: {{ $name }}-{{ . }}
  labels: {{- include "orrery.labels" $this | nindent 4 }}
spec:
  selector:
    statefulset.kubernetes.io/pod-name: {{ $name }}-{{ . }}
  ports:
    - { name: http, port: 7420, targetPort: http }
{{- end }}
