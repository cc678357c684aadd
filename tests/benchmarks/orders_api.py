"""The benchmark's server. It is fast, so that it hides little of the client's cost. Prints its address."""

import socket

from aiohttp import web


async def order(request: web.Request) -> web.Response:
    count = int(request.query.get("megabytes", 0)) * 25_000 or 5  # 40 bytes each
    items = [{"sku": f"A-{number}", "quantity": number} for number in range(count)]
    return web.json_response({"id": int(request.match_info["id"]), "status": "open", "items": items})


application = web.Application()
application.router.add_get("/orders/{id}", order)
listener = socket.create_server(("127.0.0.1", 0))
print(f"http://127.0.0.1:{listener.getsockname()[1]}", flush=True)
web.run_app(application, sock=listener, print=None, access_log=None)
