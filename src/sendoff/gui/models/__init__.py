"""Language models in the app: setting them up, what they used, and the playground for prompts."""
