"""Which checkpoint an engine is given, and whether it must convert the weights as it loads them."""

from planner.launch.deployment import Launch
from planner.launch.shell import Word, quoted, variable
from planner.rules.inputs.hardware import STORED

DRAFT_CHECKPOINT = variable("DRAFT_MODEL")


def served_format(launch: Launch) -> str:
    return launch.model.stored_format if launch.weights == STORED else launch.weights


def converts_to_fp8(launch: Launch) -> bool:
    """The one conversion that both engines make of dense layers and experts alike.

    See vLLM 0.36's config/quantization.py, and SGLang 1.0.1's srt/arg_groups/choices.py.
    """
    return launch.model.stored_format == "bf16" and launch.weights == "fp8"


def _loads_as_asked(launch: Launch) -> bool:
    return served_format(launch) == launch.model.stored_format or converts_to_fp8(launch)


def checkpoint(launch: Launch) -> Word:
    known = launch.model.checkpoint
    if not known or not _loads_as_asked(launch):
        return variable("MODEL")
    return f"./{known}" if known.startswith("-") else known  # a path that would be read as an option


def checkpoint_notes(launch: Launch) -> list[str]:
    model, notes = launch.model, []
    if not _loads_as_asked(launch):
        stored = f"{quoted(model.checkpoint or model.name)} is stored in {model.stored_format}"
        notes.append(f"A checkpoint in {launch.weights} is needed, as {stored}. Set MODEL to its id or path.")
    elif not model.checkpoint:
        notes.append(f"Set MODEL to the Hugging Face id or path of the checkpoint, in {model.stored_format}.")
    if converts_to_fp8(launch):
        notes.append("The 16-bit weights are converted to fp8 as they load.")
    if launch.needs_draft_checkpoint:
        notes.append("Set DRAFT_MODEL to an EAGLE-3 draft checkpoint that was trained for this model.")
    elif launch.draft_tokens:
        notes.append("Drafts come from the multi-token-prediction layers, which the checkpoint must include.")
    return notes
