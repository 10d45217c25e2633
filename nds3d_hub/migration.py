"""Specs of earlier format versions, as the fields of today's."""

from typing import Any

Fields = dict[str, Any]


def to_format_3(old: Fields) -> Fields:
    """From version 2, or from version 1, which only lacks some of its fields."""
    # The terrain under a lone DSM has no settings any more.
    fields = {key: value for key, value in old.items() if key != "terrain"}
    try:
        training, licence = dict(fields.pop("training")), fields.pop("licence")
        sources = []
        if parent := dict(training.pop("parent", None) or {}):
            # Only the name of the parent's city was kept, and one licence for both.
            city = parent.pop("city")
            sources += [
                {"kind": "data", "dataset": city, "city": city, "licence": licence},
                {"kind": "parent", **parent},
            ]
        fields["unlearnt_classes"] = training.pop("unlearnt_classes")
        fields["provenance"] = {
            "sha256": fields.pop("sha256"),
            "scores": fields.pop("scores", ()),
            "recipe": training.pop("recipe"),
            "command": training.pop("command"),
            "sources": [*sources, {"kind": "data", "licence": licence, **training}],
        }
    except (KeyError, TypeError) as error:
        raise ValueError(f"a field is missing or of the wrong kind ({error})") from error
    if fields.get("architecture") == "fcdensenet56-multitask":
        fields["heads"] = ["relative_height"]
    return fields | {"format_version": 3}
