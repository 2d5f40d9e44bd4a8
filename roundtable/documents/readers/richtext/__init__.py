"""What the readers of formatted text share: word-processor files, slides, web pages and e-mail."""
