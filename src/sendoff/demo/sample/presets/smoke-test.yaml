name: Smoke test
collection: Shop
requests: [Health, Log in, Orders / List orders]
bail: true
