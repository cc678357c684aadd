"""What in a workspace needs a hand, each with the item where it can be mended and the next step."""
