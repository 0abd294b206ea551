"""Puts models and samples into the wheel. An editable install reads them from the checkout instead."""

from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class ShippedFiles(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version != "editable":
            for folder in ("models", "calibration", "sample_images"):
                build_data["force_include"][folder] = f"referee/shipped/{folder}"
