"""A finished run, for people and for other programs: report files, its breakdown, and two runs compared."""
