"""Connections over which messages flow: WebSocket, Socket.IO, MQTT, Kafka and server-sent events."""
