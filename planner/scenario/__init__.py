"""YAML to a validated scenario: units, extends and overrides."""
