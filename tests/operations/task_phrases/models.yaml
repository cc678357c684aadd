# A model wrote these.
models:
  list_models: [which llm providers has the user configured, what is the default language model]
  ask_model: [try this prompt on the local llama, how long until the first token of a chat completion]
  llm_usage: [compare the tokens and speed of the prompts by model]
  ai_usage: [how much of today's ai budget is left, what did the assistant cost this week]
