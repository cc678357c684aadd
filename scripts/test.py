"""Set up Sendoff and run its tests, on every core. Arguments are passed on to pytest."""

import sys

import environment

environment.prepare("[dev]")
environment.run("pytest", "--numprocesses=auto", "--dist=worksteal", *sys.argv[1:])
