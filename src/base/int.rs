use std::fmt;

use serde::{Deserialize, Serialize, Serializer};

/// A 64-bit integer that reaches JavaScript unrounded: as a number where that is exact, and otherwise as a `BigInt`.
///
/// ```
/// assert_eq!(serde_json::to_string(&allocsim::Int(i64::MAX))?, "9223372036854775807");
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(type = "number | bigint"))]
#[serde(transparent)]
pub struct Int(pub i64);

impl Serialize for Int {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // JSON writes both alike; the wasm serializer makes a BigInt of an i128.
        if self.0.unsigned_abs() < 1 << 53 {
            serializer.serialize_i64(self.0)
        } else {
            serializer.serialize_i128(self.0.into())
        }
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
