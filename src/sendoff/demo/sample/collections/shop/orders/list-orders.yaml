id: list-orders
name: List orders
order: a2
url: "{{baseUrl}}/orders"
assertions:
  - { type: status, expected: 200 }
  - { type: length, path: $.items, min: 1 }
