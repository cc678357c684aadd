"""Set up Sendoff and run `sendoff demo`. Arguments are passed on."""

import sys

import environment

environment.prepare()
environment.run("sendoff", "demo", *sys.argv[1:])
