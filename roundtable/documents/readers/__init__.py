"""One module a format. Each has `blocks`, which takes the text of a text format and the bytes of any other."""
