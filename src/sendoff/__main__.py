"""`python -m sendoff` is the `sendoff` command."""

from sendoff.cli.main import main

main()
