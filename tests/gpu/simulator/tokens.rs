//! PTX as words and punctuation.

/// Why a module does not load.
pub struct Refusal {
    pub line: u32,
    pub reason: String,
}

pub type Result<T> = std::result::Result<T, Refusal>;

pub struct Token<'a> {
    pub text: &'a str,
    pub line: u32,
}

/// Dots stay inside words, so `ld.global.b32` is one token.
pub fn split(source: &str) -> Vec<Token<'_>> {
    let in_word = |c: char| c.is_ascii_alphanumeric() || "_$%.".contains(c);
    let mut tokens = Vec::new();
    for (line, text) in (1..).zip(source.lines()) {
        let mut rest = text.split("//").next().unwrap_or(text).trim();
        while let Some(first) = rest.chars().next() {
            let word = rest.find(|c| !in_word(c)).unwrap_or(rest.len());
            let (text, after) = rest.split_at(word.max(first.len_utf8()));
            tokens.push(Token { text, line });
            rest = after.trim_start();
        }
    }
    tokens
}

/// The bits of an integer, or of a float written as `0f3F800000` or `0d3FF0000000000000`.
pub fn literal(word: &str) -> Option<u64> {
    let word = word.strip_suffix('U').unwrap_or(word);
    match word.split_at_checked(2) {
        Some(("0x" | "0f" | "0d", digits)) => u64::from_str_radix(digits, 16).ok(),
        Some(("0b", digits)) => u64::from_str_radix(digits, 2).ok(),
        _ => u64::from_str_radix(word, if word.starts_with('0') { 8 } else { 10 }).ok(),
    }
}

/// Reads tokens from the front of a slice.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    pub rest: &'a [Token<'a>],
    /// The line of the last token that was read.
    pub line: u32,
}

impl<'a> Cursor<'a> {
    pub fn refuse<T>(&self, reason: impl Into<String>) -> Result<T> {
        Err(Refusal { line: self.line, reason: reason.into() })
    }

    pub fn peek(&self) -> &'a str {
        self.rest.first().map_or("", |token| token.text)
    }

    pub fn take(&mut self) -> Result<&'a str> {
        let [token, rest @ ..] = self.rest else { return self.refuse("unexpected end") };
        (self.rest, self.line) = (rest, token.line);
        Ok(token.text)
    }

    /// Takes the next token if it is `text`.
    pub fn accept(&mut self, text: &str) -> bool {
        self.peek() == text && self.take().is_ok()
    }

    pub fn expect(&mut self, text: &str) -> Result<()> {
        if self.take()? == text { Ok(()) } else { self.refuse(format!("expected `{text}`")) }
    }

    pub fn number(&mut self) -> Result<u64> {
        let negative = self.accept("-");
        let Some(value) = literal(self.take()?) else { return self.refuse("expected a number") };
        Ok(if negative { value.wrapping_neg() } else { value })
    }

    /// The `+8` that may follow an address.
    pub fn offset(&mut self) -> Result<u64> {
        if self.accept("+") { self.number() } else { Ok(0) }
    }

    /// Items between commas, up to and including `end`.
    pub fn list<T>(
        &mut self,
        end: &str,
        mut item: impl FnMut(&mut Self) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut items = Vec::new();
        while !self.accept(end) {
            if !items.is_empty() {
                self.expect(",")?;
            }
            items.push(item(self)?);
        }
        Ok(items)
    }

    /// A list in parentheses, which may be left out.
    pub fn group<T>(&mut self, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        if self.accept("(") { self.list(")", item) } else { Ok(Vec::new()) }
    }

    /// After a `{`, takes everything up to its `}` and returns what lies between.
    pub fn block(&mut self) -> Result<Self> {
        let (start, mut depth) = (*self, 1);
        while depth > 0 {
            match self.take()? {
                "{" => depth += 1,
                "}" => depth -= 1,
                _ => {}
            }
        }
        Ok(Self { rest: &start.rest[..start.rest.len() - self.rest.len() - 1], ..start })
    }
}
