"""Work that several people have done: how far they agree, and adjudicating the rest."""
