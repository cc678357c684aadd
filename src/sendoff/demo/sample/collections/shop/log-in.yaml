id: log-in
name: Log in
order: a1
description: Exchanges the secret password for a token, which the other requests inherit as their auth.
method: POST
url: "{{baseUrl}}/login"
auth: { type: none }
json: { username: "{{username}}", password: "{{password}}" }
extract: { accessToken: $.accessToken }
assertions:
  - { type: status, expected: 200 }
  - { type: equals, path: $.user.name, expected: "{{username}}" }
