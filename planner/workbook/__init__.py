"""Sheets, styles, charts, the writer and the reader. The arithmetic all comes from the rules."""
