"""Running a collection or a test file on a schedule, with nobody watching, and saying when it fails."""
