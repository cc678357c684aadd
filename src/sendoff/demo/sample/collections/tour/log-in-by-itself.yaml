id: log-in-by-itself
name: Log in by itself
order: a0
description: Its auth sends "Log in" when it has no token, and again when the token is refused.
url: "{{baseUrl}}/orders"
auth: { type: login, collection: Shop, request: Log in, tokenFrom: $.accessToken }
assertions:
  - { type: status, expected: 200 }
  - { type: type, path: $.items, expected: array }
