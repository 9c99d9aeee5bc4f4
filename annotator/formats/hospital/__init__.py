"""Texts as hospitals' systems and offices write them."""

from annotator.formats.kinds import Kind

KINDS: tuple[Kind, ...] = ()
