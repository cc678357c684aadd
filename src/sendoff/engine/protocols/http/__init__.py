"""HTTP. This is the only package that imports httpx, and it translates the errors that httpx raises."""
