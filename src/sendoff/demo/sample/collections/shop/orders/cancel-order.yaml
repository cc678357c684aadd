id: cancel-order
name: Cancel order
order: a3
method: DELETE
url: "{{baseUrl}}/orders/{{orderId}}"
assertions:
  - { type: status, expected: 200 }
  - { type: equals, path: $.status, expected: cancelled }
