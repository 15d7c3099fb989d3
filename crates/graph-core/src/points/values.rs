//! Coordinates in the number type that they came in, owned or borrowed.

use std::borrow::Cow;

/// A number type that coordinates can have.
pub(crate) trait Coordinate: Copy + Default + PartialEq + Send + Sync + 'static {
    /// The nearest `f64`, which is the same number except for integers beyond 2⁵³.
    fn to_f64(self) -> f64;

    /// The values, if they have this type.
    fn slice_of<'a>(values: &'a Values) -> Option<&'a [Self]>;
}

macro_rules! define_values {
    ($($variant:ident($number:ty)),*) => {
        /// A run of coordinates. `into()` makes one from a `Vec` or a slice of any of these types, without a copy.
        #[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
        pub enum Values<'a> {
            $(
                #[doc = concat!("Values of type `", stringify!($number), "`.")]
                $variant(Cow<'a, [$number]>)
            ),*
        }

        impl Values<'_> {
            /// The same values, borrowed.
            pub fn view(&self) -> Values<'_> {
                match self {
                    $(Self::$variant(values) => Values::$variant(Cow::Borrowed(values))),*
                }
            }

            pub(super) fn is_owned(&self) -> bool {
                matches!(self, $(Self::$variant(Cow::Owned(_)))|*)
            }

            pub(super) fn into_owned(self) -> Values<'static> {
                match self {
                    $(Self::$variant(values) => values.into_owned().into()),*
                }
            }
        }

        $(
            impl Coordinate for $number {
                #[inline(always)]
                fn to_f64(self) -> f64 {
                    self as f64
                }

                #[inline(always)]
                fn slice_of<'a>(values: &'a Values) -> Option<&'a [Self]> {
                    if let Values::$variant(values) = values { Some(values) } else { None }
                }
            }

            impl From<Vec<$number>> for Values<'_> {
                fn from(values: Vec<$number>) -> Self {
                    Self::$variant(Cow::Owned(values))
                }
            }

            impl<'a> From<&'a [$number]> for Values<'a> {
                fn from(values: &'a [$number]) -> Self {
                    Self::$variant(Cow::Borrowed(values))
                }
            }
        )*
    };
}

define_values!(U8(u8), I8(i8), U16(u16), I16(i16), U32(u32), I32(i32), U64(u64), I64(i64), F32(f32), F64(f64));

/// Evaluates an expression with `$slice` bound to the values in their own type.
macro_rules! with_slice {
    ($values:expr, $slice:ident => $body:expr) => {
        with_slice!($values, $slice => $body; U8 I8 U16 I16 U32 I32 U64 I64 F32 F64)
    };
    ($values:expr, $slice:ident => $body:expr; $($variant:ident)*) => {
        match $values {
            $($crate::points::Values::$variant(values) => {
                let $slice = &values[..];
                $body
            })*
        }
    };
}
pub(crate) use with_slice;

impl Values<'_> {
    /// The number of values.
    pub fn len(&self) -> usize {
        with_slice!(self, values => values.len())
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// One value.
    #[inline]
    pub fn get(&self, index: usize) -> f64 {
        with_slice!(self, values => values[index].to_f64())
    }
}
