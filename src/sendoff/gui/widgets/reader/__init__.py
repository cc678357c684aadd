"""The parts of `TextViewer`. Qt's own editors lay all their text out; this paints only what is in view."""
