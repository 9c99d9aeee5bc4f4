"""What brat asks of a folder's files, checked without the product's code."""

import re

_WORD = re.compile(r"[A-Za-z0-9_-]+")


def declared(conf):
    """By section and type, the arguments of a flat annotation.conf."""
    sections = {}
    for line in filter(None, conf.splitlines()):
        if line.startswith("["):
            section = sections[line.strip("[]")] = {}
        elif not line.startswith("<OVERLAP>"):
            name, _, arguments = line.partition("\t")
            pairs = (x.split(":") for x in arguments.split(", ") if x)
            section[name] = {key: listed.split("|") for key, listed in pairs}
            assert _WORD.fullmatch(name), line
            assert not any(re.search(r"[0-9][*+]$", key) for key in section[name]), line
    return sections


def check_ann(ann, conf):
    sections = declared(conf)
    lines = [(x.split("\t")[0], x.split("\t")[1].split()) for x in ann.splitlines()]
    ids = [id_ for id_, _ in lines if id_ != "*"]
    assert len(set(ids)) == len(ids)
    assert all(len(id_) < 5 for id_ in ids)
    labels = {id_: words[0] for id_, words in lines if id_[0] == "T"}
    triggers = {words[0].split(":")[1] for id_, words in lines if id_[0] == "E"}
    targets = set(ids) - triggers  # nothing but its event may refer to a trigger
    for id_, (first, *rest) in lines:
        ends = [word.rpartition(":") for word in rest]
        if id_[0] == "T":
            assert first in sections["events" if id_ in triggers else "entities"]
        elif id_[0] == "E":
            label, trigger = first.split(":")
            assert labels[trigger] == label
            roles = [role for role, _, _ in ends]
            stems = {role.rstrip("0123456789") for role in roles}
            assert len(set(roles)) == len(roles)
            assert stems <= set(roles) & {x.rstrip("?*+") for x in sections["events"][label]}
        elif id_[0] == "A":
            assert set(rest[1:]) <= set(sections["attributes"][first].get("Value", ()))
        elif id_[0] in "R*":
            assert ("<REL-TYPE>" in sections["relations"][first]) == (id_ == "*")
            assert len(rest) > 1
        if id_[0] != "T":
            assert {x for _, _, x in (ends if id_[0] in "ER*" else ends[:1])} <= targets
