# A model wrote these.
load tests:
  load_test:
    - how many requests a second can my local API handle
    - stress the checkout flow with 20 concurrent users
    - benchmark this endpoint and fail if p95 is over 500 ms
  load_history: [has throughput dropped since the earlier load tests, list past stress tests]
