//! Text within XML and HTML.

/// Text as the content of an element, or of an attribute in double quotes.
pub(super) fn escape(text: &str) -> String {
    let escaped = text.chars().map(|c| match c {
        '&' => "&amp;".into(),
        '<' => "&lt;".into(),
        '>' => "&gt;".into(),
        '"' => "&quot;".into(),
        '\n' | '\t' | ' '..='\u{fffd}' | '\u{10000}'.. => String::from(c),
        // XML has no way to write these.
        _ => char::REPLACEMENT_CHARACTER.into(),
    });
    escaped.collect()
}
