"""JavaScript before and after a request, in Postman's dialect.

It runs in QuickJS, in a worker process that is given no secret, file or socket. All that a script reads or
does is a message to this side, where trust is decided. `runtime/` is the `pm` object; a build hook bundles
it with its libraries into `bundle/`.
"""
