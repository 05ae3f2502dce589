"""Random numbers that follow from a CUDA generator's state, though they are not a GPU's."""

import hashlib
import threading

import torch  # type: ignore[import-not-found]

_STEP = 4  # Offsets are multiples of this.
_lock = threading.Lock()


def draw_seed(device: int, generator: torch.Generator = None) -> int:
    """Advances the generator, or the device's own, and gives a seed for one operator."""
    if generator is None:
        generator = torch.cuda.default_generators[device]
    elif generator.device.type != "cuda":
        raise RuntimeError(
            f"Expected a 'cuda' device type for generator but found '{generator.device.type}'"
        )
    with _lock:
        offset: int = generator.get_offset()
        generator.set_offset(offset + _STEP)
    # The CPU's generator takes only 32 bits. Counting them up keeps one seed's draws all different.
    start = hashlib.blake2b(str(generator.initial_seed()).encode(), digest_size=4).digest()
    return (int.from_bytes(start, "little") + offset // _STEP) % 2**32


def host_generator(seed: int) -> torch.Generator:
    return torch.Generator("cpu").manual_seed(seed)
