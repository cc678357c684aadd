name: Orders work
every: 5m
testFile: tests/order-round-trip.yaml
environment: local
alert: { webhook: "{{baseUrl}}/alerts", after: 2 }
