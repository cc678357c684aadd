"""The frame around the pages: the start screen, the header, the rail, the tabs and the overlays."""
