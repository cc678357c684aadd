"""The command line. It presents and asks; operations do the work.

A command imports what it needs when it runs, so that `--help` loads nothing but click.
"""
