"""Marks for the types of attribute and link, by which work says which of them it was done for.

A mark outlives a rename. A type that is deleted and added again has another one.
"""

from collections import defaultdict

from annotator.corpus.models import EventType, Project
from ml.mentions import TypeKey

Marks = dict[TypeKey, list[str]]


def marks_by_type(project: Project) -> Marks:
    """Each type's mark, and after it a role's earlier ones."""
    marks: Marks = defaultdict(list)
    for pk, name in project.attribute_types.values_list("id", "name"):
        marks["attribute", name].append(f"a{pk}")
    for pk, name in project.relation_types.values_list("id", "name"):
        marks["relation", name].append(f"r{pk}")
    for roles in EventType.objects.filter(label__project=project).values_list("roles", flat=True):
        for role in roles:
            names = (role["name"], *role.get("former_names", ()))
            marks["argument", role["name"]] += [f"e{name}" for name in names]
    return dict(marks)


def todays_marks(project: Project) -> list[str]:
    return [marks[0] for marks in marks_by_type(project).values()]
