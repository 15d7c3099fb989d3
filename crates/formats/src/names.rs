//! Enums that users choose by name.

/// Defines an enum with `NAMES`, and with `FromStr`, `Display` and `Serialize` by those names.
macro_rules! named_enum {
    ($(#[$meta:meta])* $kind:ident { $($(#[$variant_meta:meta])* $variant:ident = $name:literal,)* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
        $(#[$meta])*
        pub enum $kind {
            $($(#[$variant_meta])* #[serde(rename = $name)] $variant,)*
        }

        impl $kind {
            /// The name of each variant.
            pub const NAMES: &[&str] = &[$($name),*];
        }

        impl std::str::FromStr for $kind {
            type Err = String;

            fn from_str(name: &str) -> Result<Self, String> {
                match name {
                    $($name => Ok(Self::$variant),)*
                    _ => Err(format!("'{name}' is not one of {}", Self::NAMES.join(", "))),
                }
            }
        }

        impl std::fmt::Display for $kind {
            fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
                out.write_str(Self::NAMES[*self as usize])
            }
        }
    };
}
pub(crate) use named_enum;
