id: ask-the-help-desk
name: Ask the help desk
order: a6
description: The evaluation "Help desk" puts each of its questions to this request.
method: POST
url: "{{baseUrl}}/help"
vars: { question: "Are returns free?" }
json: { question: "{{question}}" }
assertions:
  - { type: status, expected: 200 }
