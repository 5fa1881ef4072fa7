# Alert rules over Tideline's /metrics. docs/reference/metrics.md says which to load.
groups:
  # Only something outside Tideline can notice these, so load them whichever way alerts are sent.
  - name: tideline-health
    rules:
      - alert: TidelineSilent
        expr: absent(tideline_cluster_up)
        for: 5m
        labels:
          severity: critical
        annotations:
          summary: Tideline reports no cluster. It is down, cannot be scraped, or has never polled.

      - alert: TidelineBlind
        expr: max by (cluster) (tideline_cluster_up) == 0
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: Tideline is not reading cluster {{ $labels.cluster }}, so a loss there would go unnoticed.

      - alert: TidelineChannelFailing
        expr: min by (channel) (tideline_channel_up) == 0
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: Tideline cannot deliver to channel {{ $labels.channel }}.

  # These repeat Tideline's own alerts, for teams that send everything through Prometheus.
  - name: tideline-retention
    rules:
      - alert: KafkaRetentionCritical
        expr: |
          min by (cluster, group, topic) (tideline_subscription_headroom_seconds)
            and on (cluster, group, topic) tideline_subscription_status{status="critical"} == 1
            unless on (cluster, group, topic) tideline_subscription_dormant == 1
        keep_firing_for: 5m
        labels:
          severity: critical
        annotations:
          summary: Group {{ $labels.group }} can lose unread data of {{ $labels.topic }} in {{ $value | humanizeDuration }}.

      - alert: KafkaRetentionWarning
        expr: |
          min by (cluster, group, topic) (tideline_subscription_headroom_seconds)
            and on (cluster, group, topic) (
              tideline_subscription_status{status="warning"} == 1
                or (tideline_subscription_status{status="critical"} == 1
                  and on (cluster, group, topic) tideline_subscription_dormant == 1)
            )
        keep_firing_for: 5m
        labels:
          severity: warning
        annotations:
          summary: Group {{ $labels.group }} can lose unread data of {{ $labels.topic }} in {{ $value | humanizeDuration }}.

      - alert: KafkaUnreadDataDeleted
        expr: |
          max by (cluster, group, topic) (tideline_subscription_lost_offsets)
            and on (cluster, group, topic) tideline_subscription_status{status="lost"} == 1
            unless on (cluster, group, topic) tideline_subscription_dormant == 1
        keep_firing_for: 1h
        labels:
          severity: critical
        annotations:
          summary: Group {{ $labels.group }} has lost {{ $value | printf "%.0f" }} unread offsets of {{ $labels.topic }}.

      - alert: KafkaCommitsExpiring
        expr: min by (cluster, group) (tideline_subscription_commit_expiry_timestamp_seconds) - time() < 24 * 3600
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: The commits of idle group {{ $labels.group }} expire in {{ $value | humanizeDuration }}.

      - alert: KafkaVolumeFilling
        expr: min by (cluster, broker, path) (tideline_volume_time_to_full_seconds) < 24 * 3600
        for: 10m
        labels:
          severity: warning
        annotations:
          summary: "{{ $labels.path }} on broker {{ $labels.broker }} is full in {{ $value | humanizeDuration }}."

      - alert: KafkaVolumeAlmostFull
        expr: |
          min by (cluster, broker, path) (tideline_volume_time_to_full_seconds) < 4 * 3600
            or min by (cluster, broker, path) (tideline_volume_free_bytes / tideline_volume_size_bytes) < 0.1
        for: 2m
        labels:
          severity: critical
        annotations:
          summary: "{{ $labels.path }} on broker {{ $labels.broker }} is 90% used, or full within 4 hours."
