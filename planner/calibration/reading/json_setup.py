"""What a benchmark's JSON result says that it ran on."""

import re
from collections.abc import Mapping
from typing import Any

from planner.calibration.reading.headings import Headings, match
from planner.calibration.reading.json_formats import ResultFormat, found
from planner.calibration.reading.pools import PREFILL_SIZES
from planner.calibration.reading.rows import MODE_COLUMNS, NUMBERS, SERVER_COLUMNS, is_empty, is_set, parsed
from planner.errors import InputError
from planner.spelling import option_of

BACKENDS = {"sglang": "sglang", "trt": "trtllm"}  # by the start of `backend`, which is often only the API's name
COUNTED_GPUS = re.compile(r"(\d{1,4})\s*[x×]\s*(\S.*)", re.IGNORECASE)  # 4xNVIDIA_L40S
SERVERS_OWN = {  # reported by the server, so not typed wrong
    "tp": ("server_info.tp_size", "server_info.decode.tp_size"),
    "pp": ("server_info.pp_size", "server_info.decode.pp_size"),
    "prefill_tp": ("server_info.prefill.tp_size",),
}
LAYOUT = ("tp", "pp", "ep", "dp_attention")
# `backend` is read apart. A result's `date` is when the client ran, which only some tools write.
NOT_SETTINGS = ("backend", "date")


def setup_of(result: Any, form: ResultFormat, given: Mapping[str, str]) -> dict[str, str]:
    """The values of the columns that describe the server. Those that are `given` go before what the result says."""
    setup: dict[str, str] = {}
    for path in reversed(form.settings):
        for section in found(result, path)[:1]:
            setup |= _settings(section)
    for name, paths in form.setup.items():
        if len(values := {_text(value) for value in found(result, *paths)}) == 1:
            setup[name] = values.pop()
    backend = setup.pop("backend", "")
    for start, engine in BACKENDS.items():
        if backend.startswith(start):
            setup.setdefault("engine", engine)
    if counted := COUNTED_GPUS.fullmatch(setup.get("gpu", "")):
        setup["gpus"], setup["gpu"] = counted.groups()
    _check_options(result, given)
    setup |= _pools(result) or _attention_groups(found(result, "server_info.attn_dp_size"), setup)
    if "decode_workers" in setup and not any(is_set((setup | dict(given)).get(name, "")) for name in PREFILL_SIZES):
        setup["servers"] = setup.pop("decode_workers")  # behind a gateway, which may not have loaded them evenly
    return setup | dict(given)


def _text(value: Any) -> str:
    """A section counts only as being there."""
    if isinstance(value, dict | list):
        return "yes" if value else ""
    return str(value)


def _settings(section: Any) -> dict[str, str]:
    """A mode that is listed as null was off."""
    if not isinstance(section, dict):
        return {}
    cells = {
        key: _text(value)
        for key, value in section.items()
        if key not in NOT_SETTINGS and (known := match(key)) and known.column in SERVER_COLUMNS
        if not (isinstance(value, dict) and known.column in NUMBERS)  # AIPerf's statistics, which are figures
    }
    values = Headings(cells, {}).values(cells)
    off = {name: "no" for name in MODE_COLUMNS if name in values}
    return off | {name: text for name, text in values.items() if name in SERVER_COLUMNS and not is_empty(text)}


def _attention_groups(sizes: list[Any], setup: Mapping[str, str]) -> dict[str, str]:
    """From 1.0, SGLang has `attn_dp_size` for what was `dp_size` with `enable_dp_attention`."""
    groups = next(map(str, sizes), "1")
    if groups == "1":
        return {}
    copies = {} if parsed("dp_attention", setup.get("dp_attention", "")) else {"servers": setup.get("dp", "1")}
    return copies | {"dp": groups, "dp_attention": "yes"}


def _pools(result: Any) -> dict[str, str]:
    """SGLang's router lists the settings of each server in its two pools."""
    values: dict[str, str] = {}
    if servers := found(result, "server_info.decode"):
        values |= _pool(servers, "decode")
        values["decode_workers"] = values.pop("workers")
    if servers := found(result, "server_info.prefill"):
        values |= {f"prefill_{name}": text for name, text in _pool(servers, "prefill").items()}
        if values.pop("prefill_dp") not in ("1", values.get("prefill_tp")):
            raise InputError(
                "its prefill attention was in data-parallel groups of several GPUs, which is not modelled."
            )
    return values


def _pool(servers: list[Any], role: str) -> dict[str, str]:
    """One worker's layout, and their number. Each data-parallel copy in a server is a worker."""
    first, *others = map(_worker, servers)
    if any(other != first for other in others):
        raise InputError(f"its {role} servers had different layouts, and the planner models only like ones.")
    copies = parsed("servers", first.pop("servers"))
    return first | {"workers": str(len(servers) * copies)}


def _worker(server: Any) -> dict[str, str]:
    settings = {"dp": "1", "dp_attention": "no", "ep": "no"} | _settings(server)
    settings |= _attention_groups(found(server, "attn_dp_size"), settings)
    if not parsed("dp_attention", settings["dp_attention"]):
        settings |= {"servers": settings["dp"], "dp": "1"}
    return {"servers": "1"} | {name: settings[name] for name in (*LAYOUT, "dp", "servers") if name in settings}


def _check_options(result: Any, given: Mapping[str, str]) -> None:
    for name, paths in SERVERS_OWN.items():
        for value in found(result, *paths):
            if name in given and parsed(name, given[name]) != parsed(name, str(value)):
                option = option_of(name)
                raise InputError(f"the server reported {name} {value}, but {option} is {given[name]}. Leave it out.")
