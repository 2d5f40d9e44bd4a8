"""The figures in what people and models write: finding them, and checking their arithmetic."""
