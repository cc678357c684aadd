id: orders
name: Orders
order: a2
