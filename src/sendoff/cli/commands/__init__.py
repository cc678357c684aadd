"""One file for each command or group. A new one is also a line in `sendoff.cli.command_table`."""
