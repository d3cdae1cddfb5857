{{- $this := list $ "content" -}}
{{- $autoscaling := .Values.content.autoscaling -}}
apiVersion: apps/v1
kind: Deployment
metadata: {{- include "orrery.metadata" $this | nindent 2 }}
spec:
  {{- if not $autoscaling.enabled }}
  replicas: {{ .Values.content.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 25% }
  selector:
    matchLabels: {{- include "orrery.selector" $this | nindent 6 }}
  template: {{- include "orrery.serverPod" $this | nindent 4 }}
---
apiVersion: v1
kind: Service
metadata: {{- include "orrery.metadata" $this | nindent 2 }}
spec:
  selector: {{- include "orrery.selector" $this | nindent 4 }}
  ports:
    - { name: http, port: 7420, targetPort: http }
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {{- include "orrery.metadata" $this | nindent 2 }}
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {{- include "orrery.selector" $this | nindent 6 }}
{{- if $autoscaling.enabled }}
---
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata: {{- include "orrery.metadata" $this | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ include "orrery.name" . }}-content }
  minReplicas: {{ $autoscaling.minReplicas }}
  maxReplicas: {{ $autoscaling.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $autoscaling.targetCPUUtilizationPercentage }} }
  # Each pod that goes sends its clients to the others.
  behavior:
    scaleDown:
      stabilizationWindowSeconds: 600
      policies:
        - { type: Percent, value: 10, periodSeconds: 60 }
{{- end }}
