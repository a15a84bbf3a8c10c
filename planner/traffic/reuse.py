"""What requests share: blocks of their prompts, and conversations.

Both need a table of all that was seen. A large log is thinned by the hash of the block or the conversation, so that
each one that is kept is seen whole, and memory stays bounded.
"""

from math import ceil

from planner.traffic.database import Database
from planner.traffic.options import Options
from planner.traffic.sources import SAMPLE_ROWS
from planner.traffic.tally import Reading
from planner.traffic.units import US_PER_S

MOST_BLOCKS = 2_000_000
MOST_TURNS = 1_000_000
BLOCK_SIZES = [2**power for power in range(14)]  # Bailian's are 16 tokens, and Mooncake's 512
LEAST_SHARE_FITTING = 0.9  # of sampled prompts, for a block size to be taken
BLOCKS = "TRY_CAST(hashes AS VARCHAR[])"


def _block_tokens(db: Database, kept: str, subject: str) -> int | None:
    """The one size that gives the prompts their numbers of hashes, with or without a last, partial block."""
    sample = db.rows(f"SELECT input, len({BLOCKS}) AS blocks FROM {kept} WHERE blocks > 0 LIMIT {SAMPLE_ROWS}", subject)
    fitting = [
        size
        for size in BLOCK_SIZES
        if sum(abs(tokens / size - blocks) < 1 for tokens, blocks in sample) > LEAST_SHARE_FITTING * len(sample)
    ]
    return fitting[0] if len(fitting) == 1 else None


def add_ideal_hit_rates(db: Database, kept: str, reading: Reading, options: Options, subject: str) -> None:
    """The share of prompt tokens in blocks that the same service had seen before."""
    size = options.block_tokens or _block_tokens(db, kept, subject)
    if size is None:
        reading.notes.append("The hashes do not show the size of a block. For a hit rate, give --block-tokens.")
        return
    one_in = max(1, ceil(reading.whole.totals["input"] / size / MOST_BLOCKS))
    blocks = (
        f"SELECT service, unnest(list) AS block, generate_subscripts(list, 1) - 1 AS place, input "
        f"FROM (SELECT service, input, {BLOCKS} AS list FROM {kept})"
    )
    tokens = f"least({size}, greatest(input - place * {size}, 0))"
    sized = f"SELECT service, hash(block) AS id, {tokens} AS tokens FROM ({blocks})"
    sampled = f"id % {one_in} = 0"
    # Thinning estimates the tokens that are new. All tokens are counted, since a few blocks make most of the hits.
    distinct = (
        f"SELECT service, sum(tokens) AS tokens, max(tokens) FILTER ({sampled}) AS new FROM ({sized}) "
        f"GROUP BY service, if({sampled}, id, NULL)"
    )
    hit_tokens = f"greatest(sum(tokens) - {one_in} * coalesce(sum(new), 0), 0)"
    hits = db.rows(f"SELECT service, {hit_tokens} FROM ({distinct}) GROUP BY service", subject)
    tallies = [(reading.services[name], tokens) for name, tokens in hits if name in reading.services]
    for tally, hit in [*tallies, (reading.whole, sum(tokens for _, tokens in hits))]:
        if tally.totals["input"]:
            tally.ideal_hit_rate = hit / tally.totals["input"]
    if one_in > 1:
        reading.notes.append(f"The hit rate is estimated from one block in {one_in:,}.")


def add_turn_gaps(db: Database, kept: str, reading: Reading, subject: str, by_parent: bool) -> None:
    """The median time from one turn of a conversation to the next."""
    one_in = ceil(reading.whole.totals["requests"] / MOST_TURNS)

    def thinned(role: str) -> str:
        return (
            f"(SELECT service, time_us, hash({role}) AS id FROM {kept} WHERE {role} IS NOT NULL AND id % {one_in} = 0)"
        )

    if by_parent:
        gaps = (
            f"SELECT service, later.time_us - earlier.time_us AS gap_us "
            f"FROM {thinned('parent')} AS later ASOF JOIN {thinned('turn')} AS earlier USING (service, id, time_us)"
        )
    else:
        earlier_us = "lag(time_us) OVER (PARTITION BY service, id ORDER BY time_us)"
        gaps = f"SELECT service, time_us - {earlier_us} AS gap_us FROM {thinned('session')}"
    medians = f"SELECT service, median(gap_us) / {US_PER_S} FROM ({gaps}) GROUP BY ROLLUP (service)"
    for name, gap_s in db.rows(medians, subject):
        reading.services.get(name, reading.whole).turn_gap_s = gap_s
