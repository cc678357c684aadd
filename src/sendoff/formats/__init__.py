"""Other tools' files. A reader turns one into an `Imported`, which can be run as it is or installed."""
