id: price-list
name: Price list
order: a4
description: Server-sent events.
type: websocket
mode: sse
url: "{{baseUrl}}/prices"
reconnect: false
assertions:
  - { type: equals, path: $.count, expected: 3 }
