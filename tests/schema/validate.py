"""Reads a JSON Schema and TOML texts as JSON, and prints what the schema finds wrong with each."""

import json
import sys
import tomllib

from jsonschema import Draft7Validator

job = json.load(sys.stdin)
Draft7Validator.check_schema(job["schema"])
validator = Draft7Validator(job["schema"])
found = [
    [f"{error.json_path}: {error.message}" for error in validator.iter_errors(tomllib.loads(text))]
    for text in job["texts"]
]
json.dump(found, sys.stdout)
