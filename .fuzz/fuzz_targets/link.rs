//! Any link or draft is either refused, or opens as something that can be stored again.

#![no_main]

use allocsim::workbench::share::Stored;

libfuzzer_sys::fuzz_target!(|text: &str| {
    // The checksum stops nearly every changed link, so the text is also tried as the JSON inside one.
    for stored in [Stored::from_link(text).ok(), Stored::from_json(text)].into_iter().flatten() {
        assert_eq!(Stored::from_json(&stored.to_json()).as_ref(), Some(&stored));
        if let Some(link) = stored.to_link() {
            assert_eq!(Stored::from_link(&link), Ok(stored));
        }
    }
});
