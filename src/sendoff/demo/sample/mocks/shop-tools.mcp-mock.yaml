name: Shop tools
description: The shop as an MCP server, before anyone has written one.
tools:
  - name: get_order
    description: Gives one order.
    annotations: { readOnlyHint: true }
    inputSchema:
      type: object
      properties:
        id: { type: integer, minimum: 1 }
      required: [id]
    outputSchema:
      type: object
      properties:
        id: { type: integer }
        status: { enum: [open, shipped] }
      required: [id, status]
    responses:
      - when: { id: 2 }
        json: { id: 2, status: shipped }
      - when: args.id > 100
        error: There is no order {{id}}.
    json: { id: "{{id}}", status: open }

  - name: quote
    description: Gives the price of some of one product, in cents.
    annotations: { readOnlyHint: true }
    inputSchema:
      type: object
      properties:
        sku: { enum: [A-1, B-2] }
        quantity: { type: integer, minimum: 1, maximum: 99, default: 1 }
      required: [sku]
    script: |
      const prices = { "A-1": 1250, "B-2": 399 };
      return { total: prices[args.sku] * args.quantity };

  - name: cancel_order
    description: Cancels an order for good.
    annotations: { destructiveHint: true }
    inputSchema:
      type: object
      properties:
        id: { type: integer, minimum: 1 }
      required: [id]
    text: Order {{id}} is cancelled.

resources:
  - uri: shop://policies/returns
    name: Returns
    text: Anything can go back within 30 days.

prompts:
  - name: chase_order
    arguments: [{ name: id, required: true }]
    text: Find out where order {{id}} is, and tell the customer.
