"""The desktop app. It presents and asks; operations do the work, on the engine's thread."""
