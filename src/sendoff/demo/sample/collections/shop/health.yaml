id: health
name: Health
order: a0
url: "{{baseUrl}}/health"
auth: { type: none }
assertions:
  - { type: status, expected: 200 }
  - { type: equals, path: $.status, expected: up }
