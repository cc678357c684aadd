examples:
  - name: Up
    status: 200
    statusText: OK
    headers: { Content-Type: application/json }
    body: '{"status": "up", "orders": 0}'
