# A model wrote these.
monitors:
  save_monitor: [check the API every 15 minutes and tell me on Slack when it is down, schedule this flow]
  list_monitors: [which scheduled checks are there]
  run_monitor: [trigger the scheduled check right now]
  monitor_results: [when did the last outage begin]
  monitor_requests: [which endpoint makes the monitor slow]
  monitor_uptime: [what was our availability this month]
  try_monitor_alert: [see if the slack notification arrives]
  delete_monitor: [remove the hourly monitor]
flows:
  list_tests: [which flows and suites exist]
  run_tests: [run the smoke suite of test files, replay the flow from the step that failed]
  lint_tests: [is my flow yaml valid, find circular dependencies between steps]
