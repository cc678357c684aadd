name: Busy moment
collection: Shop
requests: [Health]
load: { rate: 50, duration: 3s, thresholds: [p95<500, errors<1%] }
