id: products
name: Products
order: a2
description: Load the schema, and the query is completed as you type.
type: graphql
endpoint: "{{baseUrl}}/graphql"
query: |
  { products { sku priceCents } }
assertions:
  - type: graphql-no-errors
  - { type: length, path: $.data.products, expected: 3 }
