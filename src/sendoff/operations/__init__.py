"""Everything Sendoff can do, each thing defined once, and the dispatcher that every front end calls."""
