//! Random numbers that depend on a seed and on the piece of work, but not on the thread that does it.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

/// The generator for one piece of a seeded computation.
pub(crate) fn stream(seed: u64, piece: u64) -> Xoshiro256PlusPlus {
    let base = rand::Rng::next_u64(&mut Xoshiro256PlusPlus::seed_from_u64(seed));
    Xoshiro256PlusPlus::seed_from_u64(base ^ piece)
}
