"""The access matrix: an API's endpoints, sent as each sender and as nobody."""
