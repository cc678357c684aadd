"""What changed in a workspace's document since a person last reviewed it, and what that hits."""
