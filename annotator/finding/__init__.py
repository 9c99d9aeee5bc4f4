"""Finding across a project: a phrase, to label it everywhere, and the flags."""
