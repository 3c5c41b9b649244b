//! A number as it is typed.

/// The parts of `-12.50e3`, as digits.
#[derive(Debug, Clone, Copy)]
pub struct Numeral<'a> {
    pub negative: bool,
    pub whole: &'a [u8],
    pub fraction: &'a [u8],
    pub exponent: i32,
    /// Whether it has a point or an exponent.
    pub decimal: bool,
}

impl<'a> Numeral<'a> {
    pub fn parse(text: &'a [u8]) -> Option<Self> {
        let (negative, rest) = match text {
            // Web pages use the minus sign, U+2212.
            [b'-', rest @ ..] | [0xe2, 0x88, 0x92, rest @ ..] => (true, rest),
            [b'+', rest @ ..] | rest => (false, rest),
        };
        let (whole, rest) = digits(rest);
        let decimal = !rest.is_empty();
        let (fraction, rest) = rest.strip_prefix(b".").map_or((&[][..], rest), digits);
        let exponent = match rest {
            [] => 0,
            [b'e' | b'E', power @ ..] => str::from_utf8(power).ok()?.parse::<i16>().ok()?.into(),
            _ => return None,
        };
        (whole.len() + fraction.len() > 0).then_some(Self {
            negative,
            whole,
            fraction,
            exponent,
            decimal,
        })
    }
}

fn digits(text: &[u8]) -> (&[u8], &[u8]) {
    text.split_at(text.iter().take_while(|byte| byte.is_ascii_digit()).count())
}
