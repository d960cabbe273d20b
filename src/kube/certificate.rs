//! A certificate as a manifest holds it: PEM, in base64. Only its form is looked at.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

const HEADING: &str = "-----BEGIN CERTIFICATE-----";

pub fn is_certificate(text: &str) -> bool {
    BASE64_STANDARD.decode(text).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains(HEADING))
}

/// A text that has the form of one.
pub fn mock_certificate(content: &str) -> String {
    BASE64_STANDARD.encode(format!("{HEADING}\n{content}"))
}
