"""The auto test: calls that are made from tools' schemas, and what their answers show."""
