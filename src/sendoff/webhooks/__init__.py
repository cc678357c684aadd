"""The server of `sendoff serve flows`: flows behind webhooks. It holds no domain logic."""
