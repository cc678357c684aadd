id: create-order
name: Create order
order: a0
method: POST
url: "{{baseUrl}}/orders"
headers: { X-Trace: "{{$guid}}" }
json: { sku: A-1, quantity: 2 }
extract: { orderId: $.id }
assertions:
  - { type: status, expected: 201 }
  - { type: equals, path: $.totalCents, expected: 2500 }
