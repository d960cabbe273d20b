/// Turns a file's bytes into text, as kubectl does: a byte order mark selects UTF-16, and anything else is UTF-8.
///
/// ```
/// assert_eq!(allocsim::decode(b"\xFF\xFEa\0:\0".to_vec()), "a:");
/// ```
pub fn decode(bytes: Vec<u8>) -> String {
    encoding_rs::UTF_8.decode(&bytes).0.into_owned()
}
