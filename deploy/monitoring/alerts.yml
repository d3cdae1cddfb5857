# Prometheus rules for servers that are scraped as the job "orrery". docs/alerts.md says what to do about each.
groups:
  - name: orrery
    rules:
      - alert: OrreryDown
        expr: up{job="orrery"} == 0
        for: 2m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} does not answer"

      - alert: OrreryNoneReady
        expr: absent(orrery_ready == 1)
        for: 1m
        labels: { severity: critical }
        annotations:
          summary: No server is ready

      - alert: OrreryRestarting
        expr: changes(process_start_time_seconds{job="orrery"}[15m]) > 2
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} keeps restarting"

      - alert: OrreryMixedStamps
        expr: count(count by (stamp) (orrery_build_info)) > 1
        for: 6h
        labels: { severity: warning }
        annotations:
          summary: Servers have had more than one stamp for hours

      - alert: OrreryInternalErrors
        expr: increase(orrery_errors_total{code="internal"}[10m]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has answered with internal errors"

      - alert: OrreryOverloaded
        expr: >-
          sum by (instance) (rate(orrery_errors_total{code="overloaded"}[5m]))
          / sum by (instance) (rate(orrery_requests_total[5m])) > 0.01
        for: 5m
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} refuses over 1% of requests"

      - alert: OrreryWorkersSaturated
        expr: rate(orrery_worker_busy_seconds_total{lane="content"}[5m]) / ignoring (lane) orrery_workers > 0.9
        for: 15m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has its workers over 90% busy"

      - alert: OrreryQueueSlow
        expr: >-
          histogram_quantile(0.9,
          sum by (instance, le) (rate(orrery_queue_wait_seconds_bucket{lane="content"}[5m]))) > 0.25
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} makes a tenth of its jobs wait over 250 ms"

      - alert: OrreryConnectionsNearLimit
        expr: orrery_connections / orrery_connections_limit > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has over 80% of max_connections"

      - alert: OrreryDescriptorsNearLimit
        expr: process_open_fds{job="orrery"} / process_max_fds > 0.8
        for: 5m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has over 80% of its descriptors open"

      - alert: OrreryRoomStorageFailing
        expr: increase(orrery_room_storage_failures_total[5m]) > 0
        labels: { severity: critical }
        annotations:
          summary: "{{ $labels.instance }} cannot store rooms"

      - alert: OrreryRoomsBehind
        expr: rate(orrery_room_dropped_ticks_total[5m]) / rate(orrery_room_ticks_total[5m]) > 0.01
        for: 10m
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} drops over 1% of its rooms' ticks"

      - alert: OrreryReloadFailed
        expr: increase(orrery_reloads_total{result="failed"}[1h]) > 0
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} kept its old certificate, keys or settings"

      - alert: OrreryCertificateExpiring
        expr: orrery_tls_certificate_expiry_timestamp_seconds - time() < 14 * 86400
        labels: { severity: warning }
        annotations:
          summary: "{{ $labels.instance }} has a certificate that ends within 14 days"
