# For a scrape job of any name. Every worker reports the same tables and backlog, hence max().
groups:
  - name: tgbot
    rules:
      - alert: TgbotDown
        expr: absent(tgbot_store_up)
        for: 2m
        labels: { severity: critical }
        annotations: { summary: No worker answers. Games wait in Redis. }

      - alert: TgbotStoreDown
        expr: min(tgbot_store_up) == 0
        for: 1m
        labels: { severity: critical }
        annotations: { summary: A worker cannot write to Redis. Run tgbot check. }

      - alert: TgbotDeliveryLate
        expr: max(tgbot_delivery_delay_seconds) > 30
        for: 5m
        labels: { severity: critical }
        annotations: { summary: A chat has long been owed a write. The log names it. }

      - alert: TgbotTokenShared
        expr: sum(increase(tgbot_errors_total{kind="conflict"}[5m])) > 3
        for: 5m
        labels: { severity: critical }
        annotations: { summary: Another program takes updates with this token. }

      - alert: TgbotTableSetAside
        expr: max(tgbot_tables_set_aside) > 0 or sum(increase(tgbot_errors_total{kind="table"}[15m])) > 0
        labels: { severity: warning }
        annotations: { summary: A table was set aside. The log says why. }

      - alert: TgbotErrors
        expr: sum by (kind) (rate(tgbot_errors_total{kind=~"store|telegram|update"}[5m])) > 0.1
        for: 10m
        labels: { severity: warning }
        annotations: { summary: "Errors of the kind {{ $labels.kind }} keep coming." }

      - alert: TgbotFloodWaits
        expr: sum(rate(tgbot_flood_waits_total[5m])) / sum(rate(tgbot_telegram_calls_total[5m])) > 0.01
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Telegram keeps answering 429. Lower the rates. }

      - alert: TgbotSlowPresses
        expr: histogram_quantile(0.99, sum by (le) (rate(tgbot_press_seconds_bucket[5m]))) > 0.9
        for: 10m
        labels: { severity: warning }
        annotations: { summary: Presses are answered slowly. Check CPU and Redis's disk. }

      - alert: TgbotNotHearing
        expr: max(tgbot_hearing) == 0
        for: 2m
        labels: { severity: critical }
        annotations: { summary: Updates are not arriving. Every clock stands still. }

      - alert: TgbotTurningAway
        expr: sum(increase(tgbot_turned_away_total{why="busy"}[5m])) > 3
        for: 1m
        labels: { severity: warning }
        annotations: { summary: The token's allowance is used up. New tables are refused. }

      - alert: TgbotDropping
        expr: sum by (what) (increase(tgbot_dropped_total[15m])) > 10
        labels: { severity: warning }
        annotations: { summary: "The bot keeps giving up a {{ $labels.what }}." }
