"""From stored stances to findings (section 6 of the E2E paper) and to files. Nothing here imports torch."""
