"""Results as console tables, JSON, CSV, Markdown, LaTeX, HTML and figures."""
