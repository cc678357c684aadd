"""The page of a collection or a folder: what the requests inside it inherit."""
