"""The package's files, which //fake_driver/abi:torch_on_host copies beside the libraries."""

TORCH_ON_HOST_SOURCES = [
    "__init__.py",
    "attention.py",
    "copies.py",
    "fake.py",
    "kernels.py",
    "memory.py",
    "refusals.py",
    "registration.py",
    "seeds.py",
    "substitutes.py",
]
