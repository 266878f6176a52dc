"""Seeded random JSON values, for property tests."""

_CHARACTERS = 'ab "\\/\n\t\0\x7fé€\u2028😀<>{}[],:'


def random_text(rng, longest=8):
    return "".join(rng.choices(_CHARACTERS, k=rng.randrange(longest)))


def random_value(rng, depth=3):
    kind = rng.randrange(7 if depth else 5)
    if kind == 5:
        return [random_value(rng, depth - 1) for _ in range(rng.randrange(4))]
    if kind == 6:
        return {random_text(rng): random_value(rng, depth - 1) for _ in range(rng.randrange(4))}
    return [
        None,
        rng.random() < 0.5,
        rng.randint(-(10**20), 10**20),
        rng.uniform(-1e9, 1e9),
        random_text(rng),
    ][kind]
