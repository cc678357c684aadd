name: Order each row
description: Runs once for each row of its data, whose columns are variables.
data: datasets/orders.jsonl
tests:
  - id: log-in
    request: Shop / Log in

  - id: create
    name: Create an order
    method: POST
    url: "{{baseUrl}}/orders"
    auth: { type: bearer, token: "{{accessToken}}" }
    body: '{"sku": "{{sku}}", "quantity": {{quantity}}}' # as text, so that the quantity goes as a number
    assertions:
      - { type: status, expected: 201 }
      - { type: equals, path: $.quantity, expected: "{{quantity}}" }
