"""Cards, rules and rounds, to and from what people type."""
