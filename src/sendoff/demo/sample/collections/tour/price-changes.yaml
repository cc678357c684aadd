id: price-changes
name: Price changes
order: a3
description: A GraphQL subscription, over a WebSocket.
type: graphql
endpoint: "{{baseUrl}}/graphql"
query: |
  subscription { priceChanged { sku priceCents } }
count: 1
assertions:
  - type: graphql-no-errors
