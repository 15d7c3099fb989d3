//! The model file: a magic word, the format version, the parts in postcard's encoding, and a CRC-32 of all that.

use crate::{Error, Model, Parts};

/// The format that this version writes, and the newest that it reads.
pub(crate) const FORMAT_VERSION: u32 = 1;
const MAGIC: &[u8] = b"ECMODEL\n";

impl Model<'_> {
    /// The content of a model file. It holds the points themselves.
    pub fn to_bytes(&self) -> Vec<u8> {
        let head = [MAGIC, &FORMAT_VERSION.to_le_bytes()].concat();
        let mut bytes = postcard::to_extend(&self.0, head).expect("a vector takes any length");
        bytes.extend(crc32fast::hash(&bytes).to_le_bytes());
        bytes
    }

    /// Reads a model file, and refuses one that is damaged or of a newer format.
    pub fn from_bytes(bytes: &[u8]) -> Result<Model<'static>, Error> {
        let too_short = Error::Damaged("it ends early");
        let rest = bytes.strip_prefix(MAGIC).ok_or(Error::NotAModel)?;
        let (version, rest) = rest.split_first_chunk().ok_or(too_short.clone())?;
        let version = u32::from_le_bytes(*version);
        if version > FORMAT_VERSION {
            return Err(Error::Newer(version));
        }
        let (body, checksum) = rest.split_last_chunk::<4>().ok_or(too_short)?;
        if crc32fast::hash(&bytes[..bytes.len() - checksum.len()]).to_le_bytes() != *checksum {
            return Err(Error::Damaged("its checksum does not match"));
        }
        let Ok((Parts { transform, points, kernel, outcome, columns }, [])) = postcard::take_from_bytes(body) else {
            return Err(Error::Damaged("its parts cannot be read"));
        };
        let model = Model::new(transform, points, kernel, outcome);
        Ok(model.map_err(|_| Error::Damaged("its parts do not fit together"))?.with_columns(columns))
    }
}
