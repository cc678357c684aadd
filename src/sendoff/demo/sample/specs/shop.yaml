openapi: 3.1.0
info:
  title: Shop
  version: "1.0"
  description: The demo API. Log in, and send the token to work with orders.
servers:
  - url: http://127.0.0.1:8642
security:
  - token: []
tags:
  - name: Service
  - name: Orders
paths:
  /health:
    get:
      operationId: getHealth
      summary: See that it is up
      tags: [Service]
      security: []
      responses:
        "200":
          description: It is up.
          content:
            application/json:
              schema:
                type: object
                required: [status, orders]
                properties:
                  status: { type: string, enum: [up] }
                  orders: { type: integer, minimum: 0 }
  /login:
    post:
      operationId: logIn
      summary: Log in
      tags: [Service]
      security: []
      requestBody:
        required: true
        content:
          application/json:
            schema:
              type: object
              required: [username, password]
              properties:
                username: { type: string, examples: [demo] }
                password: { type: string, format: password }
      responses:
        "200":
          description: A token, and whose it is.
          content:
            application/json:
              schema:
                type: object
                required: [accessToken, user]
                properties:
                  accessToken: { type: string }
                  user:
                    type: object
                    required: [name, role]
                    properties:
                      name: { type: string }
                      role: { type: string }
        "400": { $ref: "#/components/responses/Refusal" }
        "401": { $ref: "#/components/responses/Refusal" }
  /orders:
    get:
      operationId: listOrders
      summary: List orders
      tags: [Orders]
      responses:
        "200":
          description: Every order.
          content:
            application/json:
              schema:
                type: object
                required: [items, total]
                properties:
                  items: { type: array, items: { $ref: "#/components/schemas/Order" } }
                  total: { type: integer, minimum: 0 }
        "401": { $ref: "#/components/responses/Refusal" }
    post:
      operationId: createOrder
      summary: Create an order
      tags: [Orders]
      requestBody:
        required: true
        content:
          application/json:
            schema: { $ref: "#/components/schemas/Order" }
      responses:
        "201": { $ref: "#/components/responses/Order" }
        "400": { $ref: "#/components/responses/Refusal" }
        "401": { $ref: "#/components/responses/Refusal" }
        "422": { $ref: "#/components/responses/Refusal" }
  /orders/{id}:
    parameters:
      - { name: id, in: path, required: true, description: The order's id., schema: { type: string } }
    get:
      operationId: getOrder
      summary: Get an order
      tags: [Orders]
      responses:
        "200": { $ref: "#/components/responses/Order" }
        "401": { $ref: "#/components/responses/Refusal" }
        "404": { $ref: "#/components/responses/Refusal" }
    delete:
      operationId: cancelOrder
      summary: Cancel an order
      description: The order stays, with the status cancelled.
      tags: [Orders]
      responses:
        "200": { $ref: "#/components/responses/Order" }
        "401": { $ref: "#/components/responses/Refusal" }
        "404": { $ref: "#/components/responses/Refusal" }
components:
  securitySchemes:
    token: { type: http, scheme: bearer }
  schemas:
    Order:
      type: object
      required: [id, status, sku, quantity, totalCents]
      properties:
        id: { type: string, readOnly: true }
        status: { type: string, enum: [open, cancelled], readOnly: true }
        sku: { type: string, enum: [A-1, B-2, C-3] }
        quantity: { type: integer, minimum: 1, maximum: 1000 }
        totalCents: { type: integer, readOnly: true }
  responses:
    Order:
      description: The order.
      content:
        application/json:
          schema: { $ref: "#/components/schemas/Order" }
    Refusal:
      description: Why it was refused.
      content:
        application/json:
          schema:
            type: object
            required: [error]
            properties:
              error: { type: string }
