//! Products of many contiguous columns with a few: the two halves of a Lanczos orthogonalisation.
//!
//! Each entry is used only a few times, so a general matrix product would spend as long packing as multiplying.

use faer::reborrow::ReborrowMut;
use faer::{MatMut, MatRef};

use super::Real;

const MOST_COLUMNS: usize = 16;
const GROUP: usize = 4;

/// Whether these kernels suit a pair of operands.
pub(super) fn suits<T>(many: MatRef<'_, T>, few: MatRef<'_, T>) -> bool {
    many.row_stride() == 1 && few.row_stride() == 1 && few.ncols() <= MOST_COLUMNS
}

fn column<'a, T>(matrix: MatRef<'a, T>, index: usize) -> &'a [T] {
    matrix.col(index).try_as_col_major().expect("contiguous columns").as_slice()
}

/// The columns from `first` on. Past the end, the last one stands in.
fn group<T>(matrix: MatRef<'_, T>, first: usize) -> [&[T]; GROUP] {
    std::array::from_fn(|at| column(matrix, (first + at).min(matrix.ncols() - 1)))
}

/// product ← manyᵀ · few.
pub(super) fn dots<T: Real>(mut product: MatMut<'_, T>, many: MatRef<'_, T>, few: MatRef<'_, T>) {
    for first in (0..many.ncols()).step_by(GROUP) {
        let left = group(many, first);
        for j in 0..few.ncols() {
            let sums = T::group_dots(left, column(few, j));
            (first..many.ncols()).zip(sums).for_each(|(i, sum)| product[(i, j)] = sum);
        }
    }
}

/// The dot products of one vector with a group. Left to itself the compiler vectorises this loop with gathers, so it
/// is written out in SIMD operations for each precision.
pub trait GroupDots: Sized {
    #[doc(hidden)]
    fn group_dots(left: [&[Self]; GROUP], right: &[Self]) -> [Self; GROUP];
}

struct Dots<'a, T>([&'a [T]; GROUP], &'a [T]);

macro_rules! group_dots {
    ($float:ty, $as_simd:ident, $splat:ident, $mul_add:ident, $reduce_sum:ident) => {
        impl GroupDots for $float {
            fn group_dots(left: [&[Self]; GROUP], right: &[Self]) -> [Self; GROUP] {
                pulp::Arch::new().dispatch(Dots(left, right))
            }
        }

        impl pulp::WithSimd for Dots<'_, $float> {
            type Output = [$float; GROUP];

            #[inline(always)]
            fn with_simd<S: pulp::Simd>(self, simd: S) -> Self::Output {
                let (Self(left, right), mut sums) = (self, [simd.$splat(0.0); GROUP]);
                let (right, tail) = S::$as_simd(right);
                let [a, b, c, d] = left.map(S::$as_simd);
                for (&right, ((&a, &b), (&c, &d))) in right.iter().zip(a.0.iter().zip(b.0).zip(c.0.iter().zip(d.0))) {
                    for (sum, left) in sums.iter_mut().zip([a, b, c, d]) {
                        *sum = simd.$mul_add(left, right, *sum);
                    }
                }
                let mut totals = [0.0; GROUP];
                for ((total, sum), rest) in totals.iter_mut().zip(sums).zip([a.1, b.1, c.1, d.1]) {
                    *total = simd.$reduce_sum(sum) + rest.iter().zip(tail).map(|(a, b)| a * b).sum::<$float>();
                }
                totals
            }
        }
    };
}
group_dots!(f32, as_simd_f32s, splat_f32s, mul_add_e_f32s, reduce_sum_f32s);
group_dots!(f64, as_simd_f64s, splat_f64s, mul_add_e_f64s, reduce_sum_f64s);

/// few ← few + factor · many · coefficients.
pub(super) fn add<T: Real>(mut few: MatMut<'_, T>, factor: T, many: MatRef<'_, T>, coefficients: MatRef<'_, T>) {
    for first in (0..many.ncols()).step_by(GROUP) {
        let [a, b, c, d] = group(many, first);
        for (j, target) in few.rb_mut().col_iter_mut().enumerate() {
            let target = target.try_as_col_major_mut().expect("contiguous columns").as_slice_mut();
            let weight =
                |at| if first + at < many.ncols() { factor * coefficients[(first + at, j)] } else { T::default() };
            let weights: [T; GROUP] = std::array::from_fn(weight);
            simd::vectorized(
                #[inline(always)]
                move || {
                    let [p, q, r, s] = weights;
                    for (target, ((&a, &b), (&c, &d))) in target.iter_mut().zip(a.iter().zip(b).zip(c.iter().zip(d))) {
                        *target += (p * a + q * b) + (r * c + s * d);
                    }
                },
            );
        }
    }
}
