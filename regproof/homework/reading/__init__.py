"""From a Markdown or LaTeX file to statements, with their lines and the words around them."""
