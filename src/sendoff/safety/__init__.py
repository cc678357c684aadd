"""What keeps a secret secret and a request where it belongs: the secret store, redaction and the guards."""
