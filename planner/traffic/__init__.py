"""Reading logs and metrics: `read_traffic` takes paths and `Options`, and gives a `Report`."""

from planner.traffic.options import Options
from planner.traffic.read import read_traffic
from planner.traffic.results import Allowance, Growth, Lengths, Report, Traffic

__all__ = ["Allowance", "Growth", "Lengths", "Options", "Report", "Traffic", "read_traffic"]
