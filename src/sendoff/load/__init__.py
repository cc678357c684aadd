"""Load tests. The calling process settles every question and adds up; worker processes send."""
