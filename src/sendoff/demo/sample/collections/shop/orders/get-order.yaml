id: get-order
name: Get order
order: a1
url: "{{baseUrl}}/orders/:id"
pathParams: { id: "{{orderId}}" }
assertions:
  - { type: status, expected: 200 }
  - type: json-schema
    expected: { type: object, required: [id, status, totalCents] }
