"""How the app looks: one set of tokens gives the palette, the stylesheet and the syntax colours."""
