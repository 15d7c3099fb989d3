//! The squared distance between two stored rows, in `f64`.

use std::ops::Range;

use crate::points::{Coordinate, Points, with_slice};
use simd::vectorized;

/// Partial sums of a distance. They are fixed, so that every processor rounds alike.
const LANES: usize = 16;

/// The stored values of a point, and what they are multiplied by.
#[derive(Clone)]
pub(super) struct Row<'a> {
    pub points: &'a Points<'a>,
    pub span: Range<usize>,
    pub factor: f64,
}

/// Both rows are dense or both sparse, and `a` has the number type of `b` or else `f64`.
#[inline]
pub(super) fn squared_between(a: Row, b: Row) -> f64 {
    #[inline(always)]
    fn to_typed<T: Coordinate>(a: &Row, b: &Row, b_values: &[T]) -> f64 {
        match T::slice_of(a.points.values()) {
            Some(a_values) => typed(a, a_values, b, b_values),
            None => typed(a, f64::slice_of(a.points.values()).expect("guests are converted"), b, b_values),
        }
    }
    with_slice!(b.points.values(), values => to_typed(&a, &b, values))
}

#[inline(always)]
fn typed<A: Coordinate, B: Coordinate>(a: &Row, a_values: &[A], b: &Row, b_values: &[B]) -> f64 {
    let (a_values, b_values) = (&a_values[a.span.clone()], &b_values[b.span.clone()]);
    match a.points.indices().zip(b.points.indices()) {
        None => dense(a_values, a.factor, b_values, b.factor),
        Some((a_columns, b_columns)) => {
            sparse((&a_columns[a.span.clone()], a_values, a.factor), (&b_columns[b.span.clone()], b_values, b.factor))
        }
    }
}

fn dense<A: Coordinate, B: Coordinate>(a: &[A], a_factor: f64, b: &[B], b_factor: f64) -> f64 {
    let square = |a: A, b: B| (a.to_f64() * a_factor - b.to_f64() * b_factor).powi(2);
    let ((a_chunks, a_rest), (b_chunks, b_rest)) = (a.as_chunks::<LANES>(), b.as_chunks::<LANES>());
    vectorized(
        #[inline(always)]
        || {
            let mut sums = [0.0; LANES];
            for (a, b) in a_chunks.iter().zip(b_chunks) {
                for lane in 0..LANES {
                    sums[lane] += square(a[lane], b[lane]);
                }
            }
            let mut sum = add_lanes(sums);
            for (&a, &b) in a_rest.iter().zip(b_rest) {
                sum += square(a, b);
            }
            sum
        },
    )
}

/// Adds partial sums by halves, as vector instructions do.
#[inline(always)]
pub(super) fn add_lanes<T: Copy + std::ops::Add<Output = T>>(sums: [T; LANES]) -> T {
    // Without the barriers the compiler shapes all additions after the last ones, two lanes at a time.
    let sums = std::hint::black_box(sums);
    let mut four = [sums[0]; 4];
    for lane in 0..4 {
        four[lane] = (sums[lane] + sums[lane + 8]) + (sums[lane + 4] + sums[lane + 12]);
    }
    let four = std::hint::black_box(four);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Each row is (columns, values, factor).
fn sparse<A: Coordinate, B: Coordinate>(a: (&[u32], &[A], f64), b: (&[u32], &[B], f64)) -> f64 {
    let column = |columns: &[u32], at: usize| columns.get(at).map_or(u64::MAX, |&column| u64::from(column));
    let (mut in_a, mut in_b, mut sum) = (0, 0, 0.0);
    while in_a < a.0.len() || in_b < b.0.len() {
        let order = column(a.0, in_a).cmp(&column(b.0, in_b));
        let from_a = if order.is_le() { a.1[in_a].to_f64() * a.2 } else { 0.0 };
        let from_b = if order.is_ge() { b.1[in_b].to_f64() * b.2 } else { 0.0 };
        sum += (from_a - from_b).powi(2);
        (in_a, in_b) = (in_a + usize::from(order.is_le()), in_b + usize::from(order.is_ge()));
    }
    sum
}
