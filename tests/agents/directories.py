"""Checks an OASF record, and prints what it says as one line of JSON. If it is invalid, says why and exits 1.

usage: directories.py oasf <RECORD

Only the skills are checked independently: agent0-sdk has the taxonomy of OASF 0.8, which has the same names for ours.
AGNTCY validates with a server, and puts its schema in no package. So RECORD is this project's own statement of
OASF 1.0.0, narrowed to the fields that the gateway writes.
"""

import json
import sys
from datetime import datetime

from agent0_sdk.core.oasf_validator import validate_skill
from jsonschema import Draft202012Validator

CARD = "dev.stackchan-bridge.card"
TEXT = {"type": "string", "maxLength": 2000}


def list_of(item: dict) -> dict:
    return {"type": "array", "items": item, "minItems": 1, "uniqueItems": True}


def fields(optional: dict | None = None, **required: dict) -> dict:
    properties = required | (optional or {})
    return {"type": "object", "properties": properties, "required": list(required), "additionalProperties": False}


LOCATOR = fields(type={"const": "url"}, urls=list_of(TEXT | {"pattern": r"^https?://[!-~]+$"}))
RECORD = fields(
    schema_version={"const": "1.0.0"},
    name=TEXT,
    version=TEXT,
    description=TEXT,
    authors=list_of(TEXT),
    created_at=TEXT | {"pattern": r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)$"},
    skills=list_of(fields(name=TEXT)),
    optional={
        # OASF allows one locator of each type.
        "locators": list_of(LOCATOR) | {"maxItems": 1},
        "annotations": {"type": "object", "additionalProperties": TEXT},
    },
)


def read(record: dict) -> dict:
    if faults := [f"{fault.json_path}: {fault.message}" for fault in Draft202012Validator(RECORD).iter_errors(record)]:
        raise ValueError("\n".join(faults))
    datetime.fromisoformat(record["created_at"])
    skills = [skill["name"] for skill in record["skills"]]
    if unknown := [skill for skill in skills if not validate_skill(skill)]:
        raise ValueError(f"OASF has no such skills: {unknown}")
    return {
        "name": record["name"],
        "description": record["description"],
        "authors": record["authors"],
        "skills": skills,
        "urls": [url for locator in record.get("locators", []) for url in locator["urls"]],
        "card": json.loads(record.get("annotations", {}).get(CARD, "null")),
    }


def main() -> None:
    if sys.argv[1:] != ["oasf"]:
        sys.exit(__doc__)
    try:
        print(json.dumps(read(json.load(sys.stdin.buffer))))
    except ValueError as error:
        sys.exit(str(error))


if __name__ == "__main__":
    main()
