# For promtool. In each test the server `bad` must raise the alert, and `good`, which comes near, must not.
rule_files: [../../deploy/monitoring/alerts.yml]
evaluation_interval: 1m
tests:
  - interval: 1m
    input_series:
      - { series: 'up{job="orrery",instance="bad"}', values: 1 0x30 }
      - { series: 'up{job="orrery",instance="good"}', values: 1x19 0 1x10 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryDown",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'process_start_time_seconds{job="orrery",instance="bad"}', values: 0x16 1+1x10 }
      - { series: 'process_start_time_seconds{job="orrery",instance="good"}', values: 0x16 1x10 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryRestarting",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_errors_total{job="orrery",instance="bad",code="internal"}', values: 0x17 1x10 }
      - { series: 'orrery_errors_total{job="orrery",instance="good",code="internal"}', values: 0 1x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryInternalErrors",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_errors_total{job="orrery",instance="bad",code="overloaded"}', values: 0+20x30 }
      - { series: 'orrery_errors_total{job="orrery",instance="good",code="overloaded"}', values: 0+5x30 }
      - { series: 'orrery_requests_total{job="orrery",instance="bad",transport="http"}', values: 0+1000x30 }
      - { series: 'orrery_requests_total{job="orrery",instance="good",transport="http"}', values: 0+1000x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryOverloaded",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_worker_busy_seconds_total{job="orrery",instance="bad",lane="content"}', values: 0+115x30 }
      - { series: 'orrery_worker_busy_seconds_total{job="orrery",instance="good",lane="content"}', values: 0+100x30 }
      - { series: 'orrery_workers{job="orrery",instance="bad"}', values: 2x30 }
      - { series: 'orrery_workers{job="orrery",instance="good"}', values: 2x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryWorkersSaturated",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_queue_wait_seconds_bucket{job="orrery",instance="bad",lane="content",le="0.25"}', values: 0+80x30 }
      - { series: 'orrery_queue_wait_seconds_bucket{job="orrery",instance="good",lane="content",le="0.25"}', values: 0+95x30 }
      - { series: 'orrery_queue_wait_seconds_bucket{job="orrery",instance="bad",lane="content",le="1"}', values: 0+100x30 }
      - { series: 'orrery_queue_wait_seconds_bucket{job="orrery",instance="good",lane="content",le="1"}', values: 0+100x30 }
      - { series: 'orrery_queue_wait_seconds_bucket{job="orrery",instance="bad",lane="content",le="+Inf"}', values: 0+100x30 }
      - { series: 'orrery_queue_wait_seconds_bucket{job="orrery",instance="good",lane="content",le="+Inf"}', values: 0+100x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryQueueSlow",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_connections{job="orrery",instance="bad"}', values: 85x30 }
      - { series: 'orrery_connections{job="orrery",instance="good"}', values: 75x30 }
      - { series: 'orrery_connections_limit{job="orrery",instance="bad"}', values: 100x30 }
      - { series: 'orrery_connections_limit{job="orrery",instance="good"}', values: 100x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryConnectionsNearLimit",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'process_open_fds{job="orrery",instance="bad"}', values: 85x30 }
      - { series: 'process_open_fds{job="orrery",instance="good"}', values: 75x30 }
      - { series: 'process_max_fds{job="orrery",instance="bad"}', values: 100x30 }
      - { series: 'process_max_fds{job="orrery",instance="good"}', values: 100x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryDescriptorsNearLimit",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_room_storage_failures_total{job="orrery",instance="bad"}', values: 0x17 1x10 }
      - { series: 'orrery_room_storage_failures_total{job="orrery",instance="good"}', values: 0 1x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryRoomStorageFailing",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_room_dropped_ticks_total{job="orrery",instance="bad"}', values: 0+50x30 }
      - { series: 'orrery_room_dropped_ticks_total{job="orrery",instance="good"}', values: 0+20x30 }
      - { series: 'orrery_room_ticks_total{job="orrery",instance="bad"}', values: 0+3840x30 }
      - { series: 'orrery_room_ticks_total{job="orrery",instance="good"}', values: 0+3840x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryRoomsBehind",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_reloads_total{job="orrery",instance="bad",result="failed"}', values: 0 1x30 }
      - { series: 'orrery_reloads_total{job="orrery",instance="good",result="ok"}', values: 0 1x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryReloadFailed",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_tls_certificate_expiry_timestamp_seconds{job="orrery",instance="bad"}', values: 1100000x30 }
      - { series: 'orrery_tls_certificate_expiry_timestamp_seconds{job="orrery",instance="good"}', values: 1300000x30 }
    promql_expr_test:
      - expr: count by (instance) (ALERTS{alertname="OrreryCertificateExpiring",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ labels: '{instance="bad"}', value: 1 }]

  # These two are about all servers together, and so are quiet at first and fire later.
  - interval: 1m
    input_series:
      - { series: 'orrery_ready{job="orrery",instance="a"}', values: 0x30 }
      - { series: 'orrery_ready{job="orrery",instance="b"}', values: 1x15 0x15 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertname="OrreryNoneReady",alertstate="firing"})', eval_time: 10m }
      - expr: count(ALERTS{alertname="OrreryNoneReady",alertstate="firing"})
        eval_time: 20m
        exp_samples: [{ value: 1 }]

  - interval: 1m
    input_series:
      - { series: 'orrery_build_info{job="orrery",instance="a",stamp="1"}', values: 1x500 }
      - { series: 'orrery_build_info{job="orrery",instance="b",stamp="1"}', values: 1x500 }
      - { series: 'orrery_build_info{job="orrery",instance="c",stamp="2"}', values: _x60 1x440 }
    promql_expr_test:
      - { expr: 'count(ALERTS{alertname="OrreryMixedStamps",alertstate="firing"})', eval_time: 390m }
      - expr: count(ALERTS{alertname="OrreryMixedStamps",alertstate="firing"})
        eval_time: 430m
        exp_samples: [{ value: 1 }]
