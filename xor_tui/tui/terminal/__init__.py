"""Between Textual and the terminal. All that touches Textual's internals is in this package."""
