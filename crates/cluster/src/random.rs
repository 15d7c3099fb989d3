//! Seeded random streams.

use rand::SeedableRng;
pub(crate) use rand::rngs::Xoshiro256PlusPlus as Random;

/// The generator of one of several independent tasks under a seed.
pub(crate) fn stream(seed: u64, task: usize) -> Random {
    Random::seed_from_u64(seed ^ (task as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93))
}
