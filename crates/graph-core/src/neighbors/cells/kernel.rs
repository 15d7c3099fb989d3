//! Products of 8-bit codes: the inner loop of the search by cells.
//!
//! The arithmetic is exact, so every kernel returns the same integers. pulp has no portable form of these
//! instructions, hence one kernel for each family of processors.

/// Points side by side in a panel.
pub(super) const WIDTH: usize = 32;
/// Rows that meet a panel at once.
pub(super) const ROWS: usize = 4;
/// A row's bytes are its codes plus this, since x86 multiplies unsigned by signed bytes.
pub(super) const ROW_OFFSET: i32 = 128;

/// Four consecutive codes, within ±127, of each point of a panel.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub(super) struct Group(pub [[i8; 4]; WIDTH]);

/// The rows of one call, in words of four bytes, with a word for each group of the panel.
type Rows<'a> = [&'a [[u8; 4]]; ROWS];
/// Where the products of each row go.
type Products<'a> = [&'a mut [i32; WIDTH]; ROWS];

/// A kernel that this processor can run. It gets the rows, the panel and the sum of each point's codes.
#[derive(Clone, Copy)]
pub(super) struct Kernel(unsafe fn(Rows, &[Group], &[i32; WIDTH], Products));

impl Kernel {
    pub fn fastest() -> Self {
        Self::available().last().unwrap_or(Self(portable))
    }

    /// From slow to fast.
    fn available() -> impl Iterator<Item = Self> {
        let kernels = [
            (true, Self(portable)),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx2"), Self(x86::avx2)),
            #[cfg(target_arch = "x86_64")]
            (is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512vnni"), Self(x86::vnni)),
        ];
        kernels.into_iter().filter_map(|(supported, kernel)| supported.then_some(kernel))
    }

    /// The product of each row's codes with those of each point of a panel.
    #[inline(always)]
    pub fn multiply(self, rows: Rows, panel: &[Group], sums: &[i32; WIDTH], products: Products) {
        // SAFETY: a kernel asks only for its instructions, and `available` has found them on this processor.
        unsafe { self.0(rows, panel, sums, products) }
    }
}

fn portable(rows: Rows, panel: &[Group], _sums: &[i32; WIDTH], products: Products) {
    for (row, products) in rows.into_iter().zip(products) {
        *products = [0; WIDTH];
        for (word, group) in row.iter().zip(panel) {
            let word = word.map(|byte| i16::from(byte) - ROW_OFFSET as i16);
            for (product, codes) in products.iter_mut().zip(&group.0) {
                *product += word.iter().zip(codes).map(|(&a, &b)| i32::from(a * i16::from(b))).sum::<i32>();
            }
        }
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Group, Products, ROW_OFFSET, ROWS, Rows, WIDTH};

    #[target_feature(enable = "avx512f,avx512vnni")]
    pub fn vnni(rows: Rows, panel: &[Group], sums: &[i32; WIDTH], products: Products) {
        assert!(rows.iter().all(|row| row.len() == panel.len()));
        let [left, right]: [__m512i; 2] = pulp::cast(*sums);
        let offset = _mm512_set1_epi32(-ROW_OFFSET);
        let mut totals = [[_mm512_mullo_epi32(left, offset), _mm512_mullo_epi32(right, offset)]; ROWS];
        for (at, group) in panel.iter().enumerate() {
            let codes: [__m512i; 2] = pulp::cast(group.0);
            for row in 0..ROWS {
                let word = _mm512_set1_epi32(i32::from_le_bytes(rows[row][at]));
                totals[row][0] = _mm512_dpbusd_epi32(totals[row][0], word, codes[0]);
                totals[row][1] = _mm512_dpbusd_epi32(totals[row][1], word, codes[1]);
            }
        }
        for row in 0..ROWS {
            *products[row] = pulp::cast(totals[row]);
        }
    }

    /// Moves the sign of each point's code to the row's, so that a pair of products cannot saturate 16 bits.
    #[target_feature(enable = "avx2")]
    pub fn avx2(rows: Rows, panel: &[Group], _sums: &[i32; WIDTH], products: Products) {
        assert!(rows.iter().all(|row| row.len() == panel.len()));
        let (offset, ones) = (_mm256_set1_epi8(ROW_OFFSET as i8), _mm256_set1_epi16(1));
        for half in 0..2 {
            let mut totals = [[_mm256_setzero_si256(); 2]; ROWS];
            for (at, group) in panel.iter().enumerate() {
                let codes: [__m256i; 2] = pulp::cast(group.0.as_chunks::<{ WIDTH / 2 }>().0[half]);
                for row in 0..ROWS {
                    let word = _mm256_xor_si256(_mm256_set1_epi32(i32::from_le_bytes(rows[row][at])), offset);
                    for (total, codes) in totals[row].iter_mut().zip(codes) {
                        let pairs = _mm256_maddubs_epi16(_mm256_abs_epi8(codes), _mm256_sign_epi8(word, codes));
                        *total = _mm256_add_epi32(*total, _mm256_madd_epi16(pairs, ones));
                    }
                }
            }
            for row in 0..ROWS {
                products[row].as_chunks_mut::<{ WIDTH / 2 }>().0[half] = pulp::cast(totals[row]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::RngExt;

    use super::*;

    #[test]
    fn every_kernel_matches_the_plain_sum() {
        let mut random = crate::random::stream(1, 0);
        for (groups, extreme) in [(1, false), (13, false), (200, false), (200, true)] {
            let mut code =
                || if extreme { [-127, 127][random.random_range(0..2)] } else { random.random_range(-127..=127) };
            let mut word = || -> [i8; 4] { std::array::from_fn(|_| code()) };
            let panel: Vec<_> = (0..groups).map(|_| Group(std::array::from_fn(|_| word()))).collect();
            let rows: [Vec<_>; ROWS] = std::array::from_fn(|_| (0..groups).map(|_| word()).collect());
            let codes_of = |point: usize| panel.iter().flat_map(move |group| group.0[point]).map(i32::from);
            let expected: [[i32; WIDTH]; ROWS] = rows.each_ref().map(|row| {
                std::array::from_fn(|point| {
                    codes_of(point).zip(row.as_flattened()).map(|(a, &b)| a * i32::from(b)).sum()
                })
            });
            let sums = std::array::from_fn(|point| codes_of(point).sum());
            let offset = |word: [i8; 4]| word.map(|code| (i32::from(code) + ROW_OFFSET) as u8);
            let bytes = rows.map(|row| row.into_iter().map(offset).collect::<Vec<_>>());
            for kernel in Kernel::available() {
                let mut products = [[1; WIDTH]; ROWS];
                kernel.multiply(bytes.each_ref().map(|row| &row[..]), &panel, &sums, products.each_mut());
                assert_eq!(products, expected);
            }
        }
    }
}
