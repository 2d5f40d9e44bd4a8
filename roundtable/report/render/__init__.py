"""From a report's data to a page, Markdown, Word or JSON."""
