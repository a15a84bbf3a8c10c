"""The vLLM or SGLang command lines that a sized deployment assumes."""

from planner.launch.deployment import Hardware, Launch, Pool, ServedModel
from planner.launch.script import command_lines

__all__ = ["Hardware", "Launch", "Pool", "ServedModel", "command_lines"]
