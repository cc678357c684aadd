id: shop
name: Shop
order: a0
docs: The demo API. Send "Log in" before the orders, or run the whole collection.
spec: specs/shop.yaml
auth: { type: bearer, token: "{{accessToken}}" }
