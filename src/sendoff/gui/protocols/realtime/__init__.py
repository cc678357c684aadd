"""A WebSocket, Socket.IO, MQTT, Kafka or SSE connection in the request editor."""
