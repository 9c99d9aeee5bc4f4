"""Other annotation tools' exports."""

from annotator.formats.kinds import Kind

KINDS: tuple[Kind, ...] = ()
