"""What the report, the audit and the papers' pages are made of."""
