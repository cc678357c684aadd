id: scripts
name: Scripts
order: a1
description: JavaScript in Postman's dialect. It came in a file, so it reads no secret until you trust it.
url: "{{baseUrl}}/health"
preRequestScript: |
  pm.request.headers.add({ key: "X-Sent-At", value: new Date().toISOString() });
testScript: |
  const health = pm.response.json();
  pm.test("the shop is up", () => pm.expect(health.status).to.equal("up"));
  console.log(`It has taken ${health.orders} orders.`);
