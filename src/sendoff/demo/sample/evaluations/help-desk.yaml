name: Help desk
description: Scores the demo's own help desk, which goes by rule. It needs no model.
request: Tour / Ask the help desk
answer: $.answer
cases:
  - { id: returns, question: "Are returns free?", expected: Returns are free for 30 days. }
  - { id: shipping, question: "How long does shipping take?", expected: Shipping takes 2 working days. }
  - { id: cancelling, question: "Can I cancel an order?", expected: You can cancel until it has been shipped. }
evaluators:
  - { type: similarity, expected: "{{expected}}", min: 0.5 }
  - { type: refusal, expected: false }
