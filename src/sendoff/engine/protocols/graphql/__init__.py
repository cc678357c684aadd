"""GraphQL: queries and mutations over HTTP, and subscriptions over a WebSocket."""
