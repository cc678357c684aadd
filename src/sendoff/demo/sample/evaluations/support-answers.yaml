name: Support answers
description: Whether a model keeps to the shop's policy. It runs once you have set up a model.
cases:
  - id: returns
    question: Are returns free?
    policy: Returns are free for 30 days after delivery.
    expected: Returns are free for 30 days.
  - id: shipping
    question: How long does shipping take?
    policy: Shipping takes 2 working days. It costs 4 euros.
    expected: Shipping takes 2 working days.
  - id: cancelling
    question: Can I cancel an order?
    policy: An order can be cancelled until it has been shipped.
    expected: You can cancel an order until it has been shipped.
prompts:
  - name: plain
    prompt: "{{policy}}\n\n{{question}}"
  - name: strict
    system: Answer in one sentence, and only from the policy.
    prompt: "Policy: {{policy}}\n\nQuestion: {{question}}"
evaluators:
  - { type: similarity, expected: "{{expected}}", min: 0.5 }
  - { type: groundedness, context: "{{policy}}" }
  - { type: refusal, expected: false }
