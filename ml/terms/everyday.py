"""English words that stand for each other in any clinical terminology, however few its synonyms."""

from itertools import permutations

from ml.terms.stems import stem_of

_GROUPS = """
    abnormality anomaly malformation defect deformity | disease disorder | tumour neoplasm
    pain ache sore | swelling oedema | bleeding haemorrhage | itch pruritus | tired fatigue
    increased raised elevated high | decreased reduced low diminished | absent missing lack
    large enlarged big | impaired loss | delayed late | multiple numerous | limb extremity
    kidney renal | liver hepatic | lung pulmonary | heart cardiac | stomach gastric | brain cerebral
    eye ocular ophthalmic | ear otic auricular | nose nasal | mouth oral | tooth dental
    skin cutaneous | face facial | joint articular | chest thoracic | abdomen abdominal belly
    bowel intestine | bone osseous | spine spinal | muscle muscular | hearing auditory
"""
SAME_MEANING = [
    (stem_of(one), stem_of(other))
    for group in _GROUPS.replace("\n", "|").split("|")
    for one, other in permutations(group.split(), 2)
]
