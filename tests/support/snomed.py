"""A small release for expressions. Only the ids of the concept model's own concepts are real."""

from tests.support.terminologies import (
    CONCEPTS,
    DESCRIPTION_COLUMNS,
    DESCRIPTIONS,
    FULL_NAME,
    RELATIONSHIPS,
    rf2_file,
)

FINDING, PAIN, ACHE, SUBSTANCE, ASPIRIN = "404684003", "110001", "110002", "105590001", "120001"
BODY, HIP, KNEE, SIDE, LEFT, RIGHT = (
    "442083009",
    "130001",
    "130002",
    "182353008",
    "140001",
    "140002",
)
ATTRIBUTE, SITE, LATERALITY, SEVERITY = "410662002", "363698007", "272741003", "246112005"
SEVERITIES, SEVERE, TOP = "272141005", "150001", "100001"
LEFT_HIP_PAIN = f"{PAIN}:{SITE}=({HIP}:{LATERALITY}={LEFT})"

NAMES_AND_PARENTS = {
    TOP: ("Anything (top)", None),
    FINDING: ("Clinical finding (finding)", TOP),
    PAIN: ("Pain (finding)", FINDING),
    ACHE: ("Ache (finding)", PAIN),
    SUBSTANCE: ("Substance (substance)", TOP),
    ASPIRIN: ("Aspirin (substance)", SUBSTANCE),
    BODY: ("Part of the body (body structure)", TOP),
    HIP: ("Hip (body structure)", BODY),
    KNEE: ("Knee (body structure)", BODY),
    SIDE: ("Side (qualifier value)", TOP),
    LEFT: ("Left (qualifier value)", SIDE),
    RIGHT: ("Right (qualifier value)", SIDE),
    SEVERITIES: ("Severities (qualifier value)", TOP),
    SEVERE: ("Severe (qualifier value)", SEVERITIES),
    ATTRIBUTE: ("Any attribute (attribute)", TOP),
    SITE: ("Finding site (attribute)", ATTRIBUTE),
    LATERALITY: ("Laterality (attribute)", ATTRIBUTE),
    SEVERITY: ("Severity (attribute)", ATTRIBUTE),
    **{str(160001 + n): (f"Rash of kind {n} (finding)", FINDING) for n in range(25)},
}


def snomed(replaced=None):
    """`replaced` maps the concepts that are retired to their replacements."""
    replaced, numbered = replaced or {}, list(enumerate(NAMES_AND_PARENTS.items(), start=7_000_010))
    return {
        CONCEPTS: rf2_file(
            "definitionStatusId", [(x, int(x not in replaced), "1") for x in NAMES_AND_PARENTS]
        ),
        DESCRIPTIONS: rf2_file(
            DESCRIPTION_COLUMNS,
            [(n, 1, code, "en", FULL_NAME, name, "1") for n, (code, (name, _)) in numbered],
        ),
        RELATIONSHIPS: rf2_file(
            "sourceId destinationId relationshipGroup typeId characteristicTypeId modifierId",
            [
                (n, int(replaced.keys().isdisjoint({code, up})), code, up, 0, "116680003", "1", "1")
                for n, (code, (_, up)) in numbered
                if up
            ],
        ),
        "der2_cRefset_AssociationSnapshot_XX_20260131.txt": rf2_file(
            "refsetId referencedComponentId targetComponentId",
            [(old, 1, "900000000000526001", old, new) for old, new in replaced.items()],
        ),
    }
