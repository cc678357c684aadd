"""Postman collections (v2.0 and v2.1), environments and globals."""
