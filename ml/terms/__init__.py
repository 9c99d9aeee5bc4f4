"""Finding a terminology's terms in text, and ranking its concepts for a phrase. No torch."""
