//! Plain loops, compiled for the widest vector instructions that the processor has, and hints for its cache.

use pulp::{Arch, Simd, WithSimd};

/// The bytes that the processor loads at once.
pub const CACHE_LINE: usize = 64;
/// Random reads within more bytes than this mostly miss the cache, and are worth a prefetch.
pub const CACHED_BYTES: usize = 12 << 20;

/// Runs a closure under run-time dispatch. It and whatever it calls must be `#[inline(always)]`.
///
/// pulp accepts a closure itself, but calls it through a shim that is not inlined, which leaves it compiled for the
/// baseline processor.
#[inline(always)]
pub fn vectorized<T>(work: impl FnOnce() -> T) -> T {
    struct Work<F>(F);

    impl<T, F: FnOnce() -> T> WithSimd for Work<F> {
        type Output = T;

        #[inline(always)]
        fn with_simd<S: Simd>(self, _: S) -> T {
            self.0()
        }
    }

    Arch::new().dispatch(Work(work))
}

/// The places, from 0 to 31, at which a test holds, as bits.
#[inline(always)]
pub fn bits_where(holds: impl Fn(usize) -> bool) -> Bits {
    let mut bytes = [0u8; 32];
    for (place, byte) in bytes.iter_mut().enumerate() {
        *byte = if holds(place) { 0xff } else { 0 };
    }
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::_mm_movemask_epi8;
        let [low, high] = pulp::cast(bytes);
        // SAFETY: every x86-64 processor has SSE2.
        Bits(unsafe { _mm_movemask_epi8(low) as u32 | (_mm_movemask_epi8(high) as u32) << 16 })
    }
    #[cfg(not(target_arch = "x86_64"))]
    {
        // The product gathers the top bits of eight bytes in its own top byte.
        let gather =
            |word: &[u8; 8]| (u64::from_le_bytes(*word) & 0x8080_8080_8080_8080).wrapping_mul(0x2_0408_1020_4081);
        Bits(bytes.as_chunks().0.iter().rev().fold(0, |bits, word| bits << 8 | (gather(word) >> 56) as u32))
    }
}

/// Iterates over the places of the set bits, ascending.
pub struct Bits(u32);

impl Iterator for Bits {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        let place = (self.0 != 0).then_some(self.0.trailing_zeros() as usize);
        self.0 &= self.0.wrapping_sub(1);
        place
    }
}

/// Hints that a slice will be read soon. The processor follows a long one by itself, so only its start is fetched.
#[inline(always)]
pub fn prefetch<T>(slice: &[T]) {
    let start = slice.as_ptr().cast::<u8>();
    let skew = start.addr() % CACHE_LINE;
    for line in 0..(skew + size_of_val(slice)).div_ceil(CACHE_LINE).min(16) {
        prefetch_line(start.wrapping_sub(skew).wrapping_add(CACHE_LINE * line));
    }
}

/// Hints that the cache line at an address, which need not be valid, will be read soon.
#[inline(always)]
#[allow(unused_variables)]
pub fn prefetch_line<T>(address: *const T) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address.addr())) };
    }
}
