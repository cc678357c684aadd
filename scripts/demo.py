"""Set up Sendoff and run `sendoff demo`. Arguments are passed on."""

import sys

import environment

environment.prepare("[load]")  # for the sample's load test
environment.run("sendoff", "demo", *sys.argv[1:])
