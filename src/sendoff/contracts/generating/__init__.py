"""Tests, flows and chains of calls, drafted from an API's document or from a collection."""
