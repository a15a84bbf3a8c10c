"""Read how a checkpoint is quantized, from the settings that each tool writes."""

from collections import defaultdict
from typing import Annotated, Any

from pydantic import AliasChoices, Field

from planner.errors import InputError
from planner.shapes.checked import LARGEST_SIZE, Record, Size, checked
from planner.shapes.storage import BF16, BITS_PER_BYTE, ENCODINGS, FLOAT_BYTES, HALF_BYTES, Encoding, integers

Bits = Annotated[int, Field(strict=True, ge=1, le=16)]
Group = Annotated[int, Field(strict=True, ge=-1, le=LARGEST_SIZE)]  # -1 is a whole row

USUAL_GROUP = 128  # AutoAWQ's and AutoGPTQ's default
BITSANDBYTES_BLOCK = 64
BITSANDBYTES_NESTED_SCALE_BYTES = 1 + FLOAT_BYTES / 256  # 8-bit scales, which have a scale per 256 (QLoRA paper)
ZERO_POINT_METHODS = ("awq", "gptq", "auto-round", "awq_marlin", "gptq_marlin")


class Scheme(Record):
    """The `weights` of a compressed-tensors group."""

    num_bits: Bits
    type: str = "int"
    strategy: str = ""
    symmetric: bool = True
    group_size: Group = 0
    block_structure: tuple[Size, Size] | None = None


class ConfigGroup(Record):
    weights: Scheme | None = None
    targets: tuple[str, ...] = ("Linear",)


class LayerAlgorithm(Record):
    quant_algo: str


class Settings(Record):
    quant_method: str = ""
    quant_algo: str = ""
    mode: str = ""
    bits: Bits | None = Field(None, validation_alias=AliasChoices("bits", "w_bit"))
    group_size: Group | None = Field(None, validation_alias=AliasChoices("group_size", "q_group_size"))
    weight_block_size: tuple[Size, Size] | None = None
    scale_fmt: str = ""
    config_groups: dict[str, ConfigGroup] = Field(default_factory=dict)
    quantized_layers: dict[str, LayerAlgorithm] = Field(default_factory=dict)
    load_in_4bit: bool = False
    bnb_4bit_use_double_quant: bool = False
    modules_to_not_convert: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    ignored_layers: tuple[str, ...] = ()
    exclude_modules: tuple[str, ...] = ()
    llm_int8_skip_modules: tuple[str, ...] = ()


def storage_fields(config: dict[str, Any], sidecar: dict[str, Any]) -> tuple[dict[str, Any], list[str]]:
    """The storage fields of a Spec, and any assumption made. `sidecar` is hf_quant_config.json, if there is one."""
    places = (config.get(key) for key in ("quantization_config", "compression_config", "quantization"))
    found = next(filter(None, (*places, sidecar)), None)
    if isinstance(found, dict) and isinstance(found.get("quantization"), dict):
        found = found["quantization"]
    expert_dtype = (config | found if isinstance(found, dict) else config).get("expert_dtype")
    fields: dict[str, Any] = {"expert_weights": "mxfp4"} if expert_dtype == "fp4" else {}
    if found is None:
        return fields, []
    if not isinstance(found, dict):
        raise InputError("'quantization_config' must be a set of keys and values.")
    settings = checked(Settings, found)
    stored = _stored(settings)
    if not stored:
        method = (settings.quant_algo or settings.quant_method or "unnamed")[:40]
        return {}, [f"The quantization method ({method}) is not known, so weights are counted at 16 bits."]
    unquantized = (
        *(settings.modules_to_not_convert + settings.ignore + settings.ignored_layers),
        *(settings.exclude_modules + settings.llm_int8_skip_modules),
    )
    unlisted = not unquantized and "weights" in stored and bool(settings.config_groups or settings.quant_algo)
    assumptions = ["The checkpoint lists no exclusions, so every matrix in its layers is taken as quantized."]
    return stored | fields | {"unquantized": unquantized}, assumptions if unlisted else []


def _stored(settings: Settings) -> dict[str, Any]:
    method = settings.quant_method.lower()
    if settings.quantized_layers:
        modules = defaultdict(list)
        for name, layer in settings.quantized_layers.items():
            modules[layer.quant_algo].append(name)
        return {"targeted_weights": [(_by_algorithm(name, settings) or BF16, names) for name, names in modules.items()]}
    if encoding := _by_algorithm(settings.quant_algo, settings) or _by_method(method, settings):
        return {"weights": encoding}
    if settings.config_groups:
        return _by_groups(settings.config_groups)
    if method == "mxfp4":
        return {"expert_weights": "mxfp4"}
    if settings.bits and not method:  # MLX: a 16-bit scale and offset for each group, and embeddings too
        encoding = ENCODINGS.get(settings.mode) or integers(settings.bits, settings.group_size or 0, 2 * HALF_BYTES)
        return {"weights": encoding, "embedding_weights": encoding}
    return {}


def _fp8_blocks(block: tuple[int, int], scale_bytes: int) -> Encoding:
    return Encoding(format="fp8", bits=8, scale_bytes=scale_bytes, group_rows=block[0], group=block[1])


def _by_method(method: str, settings: Settings) -> Encoding | None:
    if method in ("fp8", "fbgemm_fp8"):
        scale_bytes = 1 if settings.scale_fmt == "ue8m0" else FLOAT_BYTES
        return _fp8_blocks(settings.weight_block_size, scale_bytes) if settings.weight_block_size else ENCODINGS["fp8"]
    if method in ZERO_POINT_METHODS:
        bits = settings.bits or 4
        return integers(bits, settings.group_size or USUAL_GROUP, HALF_BYTES + bits / BITS_PER_BYTE)
    if method == "bitsandbytes" and settings.load_in_4bit:
        nested = settings.bnb_4bit_use_double_quant
        return integers(4, BITSANDBYTES_BLOCK, BITSANDBYTES_NESTED_SCALE_BYTES if nested else FLOAT_BYTES)
    return integers(8, 0, FLOAT_BYTES) if method in ("bitsandbytes", "eetq") else None


def _by_algorithm(algorithm: str, settings: Settings) -> Encoding | None:
    """NVIDIA Model Optimizer's names, such as FP8, NVFP4 and W4A16_AWQ."""
    name = algorithm.lower()
    if known := next((key for key in ("nvfp4", "mxfp4", "fp8") if key in name), None):
        return ENCODINGS[known]
    if name.startswith(("w4", "int4")):
        return integers(4, settings.group_size or USUAL_GROUP, HALF_BYTES)
    return integers(8, 0, FLOAT_BYTES) if name.startswith(("w8", "int8")) else None


def _by_groups(groups: dict[str, ConfigGroup]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for group in groups.values():
        if group.weights and "Linear" in group.targets:
            fields["weights"] = _by_scheme(group.weights)
        elif group.weights:
            fields.setdefault("targeted_weights", []).append((_by_scheme(group.weights), group.targets))
    return fields


def _by_scheme(scheme: Scheme) -> Encoding:
    scale_bytes = 0 if scheme.strategy == "tensor" else HALF_BYTES
    if scheme.type != "float":
        zero_bytes = 0 if scheme.symmetric else scheme.num_bits / BITS_PER_BYTE
        return integers(scheme.num_bits, scheme.group_size, scale_bytes + zero_bytes)
    if scheme.num_bits == 4:
        return ENCODINGS["mxfp4" if scheme.group_size == ENCODINGS["mxfp4"].group else "nvfp4"]
    if scheme.block_structure:
        return _fp8_blocks(scheme.block_structure, scale_bytes)
    return Encoding(format="fp8", bits=scheme.num_bits, scale_bytes=scale_bytes, group=max(scheme.group_size, 0))
