# promtool test rules deploy/prometheus/alerts.test.yaml
rule_files: [alerts.yaml]

tests:
  - name: a healthy bot raises nothing, though one of its workers is down
    interval: 1m
    input_series:
      - { series: 'up{job="tgbot", instance="a"}', values: 1x20 }
      - { series: 'up{job="tgbot", instance="b"}', values: 0x20 }
      - { series: tgbot_store_up, values: 1x20 }
      - { series: tgbot_delivery_delay_seconds, values: 3x20 }
      - { series: 'tgbot_errors_total{kind="table"}', values: 2x20 }
      - { series: 'tgbot_errors_total{kind="conflict"}', values: 1x20 }
      - { series: 'tgbot_errors_total{kind="telegram"}', values: 0+1x20 }
      - { series: tgbot_flood_waits_total, values: 0+1x20 }
      - { series: tgbot_telegram_calls_total, values: 0+600x20 }
      - { series: 'tgbot_press_seconds_bucket{le="0.1"}', values: 0+100x20 }
      - { series: 'tgbot_press_seconds_bucket{le="+Inf"}', values: 0+100x20 }
    promql_expr_test:
      - { expr: ALERTS, eval_time: 20m, exp_samples: [] }

  - name: each trouble raises its alert
    interval: 1m
    input_series:
      - { series: 'up{job="tgbot"}', values: 0x20 }
      - { series: tgbot_store_up, values: 0x20 }
      - { series: tgbot_delivery_delay_seconds, values: 45x20 }
      - { series: 'tgbot_errors_total{kind="table"}', values: 0x10 1x10 }
      - { series: 'tgbot_errors_total{kind="conflict"}', values: 0+5x20 }
      - { series: 'tgbot_errors_total{kind="telegram"}', values: 0+30x20 }
      - { series: tgbot_flood_waits_total, values: 0+30x20 }
      - { series: tgbot_telegram_calls_total, values: 0+600x20 }
      - { series: 'tgbot_press_seconds_bucket{le="1"}', values: 0+50x20 }
      - { series: 'tgbot_press_seconds_bucket{le="+Inf"}', values: 0+100x20 }
    promql_expr_test:
      - expr: count by (alertname) (ALERTS{alertstate="firing"})
        eval_time: 20m
        exp_samples:
          - { labels: '{alertname="TgbotDown"}', value: 1 }
          - { labels: '{alertname="TgbotStoreDown"}', value: 1 }
          - { labels: '{alertname="TgbotDeliveryLate"}', value: 1 }
          - { labels: '{alertname="TgbotTokenShared"}', value: 1 }
          - { labels: '{alertname="TgbotTableSetAside"}', value: 1 }
          - { labels: '{alertname="TgbotErrors"}', value: 1 }
          - { labels: '{alertname="TgbotFloodWaits"}', value: 1 }
          - { labels: '{alertname="TgbotSlowPresses"}', value: 1 }
