"""A shape summed into one fixed-width row, which spreadsheet formulas can use for any model."""

from planner.models.layers.blocks import Cache
from planner.models.layers.pool import compressed_pool
from planner.models.layers.splitting import splitting
from planner.models.layers.weights import StoredWeights, stored_weights
from planner.models.notes import attention_summary, notes, uniform_width
from planner.models.shape import Shape

USUAL_HEAD_SIZES = {64, 128, 256}  # vLLM serves any other through its general kernels (flashinfer.py, models/config.py)

Figures = dict[str, float | int | bool | str]


def figures(shape: Shape) -> Figures:
    spec, stored = shape.spec, stored_weights(shape)
    divisors = splitting(shape, stored)
    expert_layers = shape.summed(lambda block: block.kind == "experts")
    return {
        **_weight_figures(shape, stored),
        "layers": _plain(shape.summed(lambda block: 1) / 2),
        "expert_layers": expert_layers,
        "state_layers": shape.summed(lambda block: block.state is not None),
        "prediction_layers": spec.prediction_layers,
        "hidden_size": spec.hidden_size,
        "vocab_size": spec.vocab_size,
        "experts": spec.experts if expert_layers else 0,
        "experts_per_token": _experts_per_token(shape),
        "max_tp": divisors.max_tp,
        **divisors._asdict(),
        **_kernel_figures(shape),
        **_cache_figures(shape),
        **_flop_figures(shape),
        "max_context": spec.max_context,
        "trained_context": min(spec.trained_context or spec.max_context, spec.max_context),
        "encoder": spec.encoder,
        "attention": attention_summary(shape),
        "uniform_width": uniform_width(shape),
        "notes": " ".join(notes(shape)),
        "source": shape.source,
    }


def _experts_per_token(shape: Shape) -> float:
    """The mean over layers, each weighted by the size of its experts."""
    held = shape.matrix_params("expert")
    return _plain(shape.summed(lambda block: block.experts_per_token * block.expert_params) / held) if held else 0


def _kernel_figures(shape: Shape) -> Figures:
    """What decides which of an engine's kernels can serve the model."""
    spec = shape.spec
    head_sizes = {cache.elements // (2 * cache.heads) for cache, _ in shape.caches() if cache.separate_v}
    borrows_kv = any(block.reaches and not block.caches for block, _ in shape.groups)
    return {
        "unusual_heads": spec.attention_sinks or not head_sizes <= USUAL_HEAD_SIZES,
        "needs_bf16": spec.overflows_float16,
        "pipelines": not (spec.encoder or borrows_kv),
    }


def _plain(number: float) -> float | int:
    return int(number) if number == int(number) else number


def _weight_figures(shape: Shape, stored: StoredWeights) -> Figures:
    spec, matrices = shape.spec, list(shape.matrices())
    return {
        **{f"{part}_params": count for part, count in shape.params_by_part().items()},
        "expert_bias_params": shape.summed(lambda block: block.expert_bias_params),
        "head_params": 0 if spec.encoder else spec.vocab_size * spec.hidden_size,
        "kv_projection_params": sum(matrix.params * len(layers) for matrix, layers in matrices if matrix.makes_kv),
        "copied_params": sum(matrix.params * len(layers) for matrix, layers in matrices if matrix.on_every_gpu),
        "stored_format": stored.format,
        **{f"{part}_bytes": size for part, size in stored.bytes_per_weight.items()},
        "embedding_bytes": stored.embedding_bytes_per_weight,
    }


def _elements_and_heads(caches: list[tuple[Cache, int]]) -> tuple[float, float]:
    """Elements a token, and the mean number of KV heads weighted by them."""
    elements = sum(cache.elements * layers / cache.ratio for cache, layers in caches)
    weighted = sum(cache.heads * cache.elements * layers / cache.ratio for cache, layers in caches)
    return _plain(elements), _plain(weighted / elements) if elements else 1


def _cache_figures(shape: Shape) -> Figures:
    caches, pool = list(shape.caches()), compressed_pool(shape)
    indexers = [(cache, layers) for cache, layers in caches if cache.indexer]
    windowed = [(cache, layers) for cache, layers in caches if shape.limits(cache.window)]
    growing = [(cache, layers) for cache, layers in caches if not cache.indexer and not shape.limits(cache.window)]
    full_elements, full_heads = _elements_and_heads(growing)
    window_elements, window_heads = _elements_and_heads(windowed)
    windows = [reach.window for block, _ in shape.groups for reach in block.reaches if shape.limits(reach.window)]
    return {
        "full_kv_elements": full_elements,
        "full_kv_heads": full_heads,
        "window_kv_elements": window_elements,
        "window_kv_heads": window_heads,
        "window_tokens": max(windows, default=0),
        "indexer_elements": _elements_and_heads(indexers)[0],
        "sparse_tokens": max((shape.spec.index_tokens * cache.ratio for cache, _ in indexers), default=0),
        "fp8_extra_bytes": _plain(pool.fp8_extra_bytes + sum(cache.fp8_extra_bytes * n for cache, n in caches)),
        "step_buffer_tokens": _plain(pool.step_buffer_tokens),
        "request_buffer_tokens": _plain(pool.request_buffer_tokens),
        "state_bytes": shape.state_bytes,
        "separate_v": any(cache.separate_v for cache, _ in caches),
    }


def _flop_figures(shape: Shape) -> Figures:
    full = window = decode = 0.0
    for block, layers in shape.groups:
        for reach in block.reaches:
            if shape.limits(reach.window):
                window += reach.prefill_flops * len(layers)
            else:
                full += reach.prefill_flops * len(layers)
                decode += reach.decode_flops * len(layers)
    return {
        "full_attention_flops": _plain(full),
        "window_attention_flops": _plain(window),
        "decode_attention_flops": _plain(decode),
    }
