id: local
name: Local
variables:
  baseUrl: http://127.0.0.1:8642
  username: demo
secrets: [password] # names only; the value is in the keyring, or in SENDOFF_SECRET_LOCAL_PASSWORD
