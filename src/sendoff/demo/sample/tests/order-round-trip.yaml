name: Order round trip
description: Places an order, reads it back, and cancels it whatever happens.
defaults:
  vars: { sku: B-2 }
  auth: { type: bearer, token: "{{accessToken}}" }
tests:
  - id: log-in
    request: Shop / Log in

  - id: create
    name: Create an order
    method: POST
    url: "{{baseUrl}}/orders"
    json: { sku: "{{sku}}", quantity: 3 }
    extract: { orderId: $.id, total: $.totalCents }
    assertions:
      - { type: status, expected: 201 }

  - id: read
    name: Read it back
    tags: [smoke]
    dependsOn: create
    url: "{{baseUrl}}/orders/{{orderId}}"
    assertions:
      - { type: equals, path: $.sku, expected: "{{sku}}" }

  - id: cancel
    request: Shop / Orders / Cancel order
    finally: true
output:
  orderId: "{{orderId}}"
  totalCents: "{{total}}"
