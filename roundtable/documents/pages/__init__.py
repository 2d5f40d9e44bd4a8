"""Lays out printed pages: from words and rules at their places to headings, paragraphs and tables.

A PDF's text layer and OCR both give words. `compose` makes a `Page` of them, and `flow` reads a document's pages.
"""
